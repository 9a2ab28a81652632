/* The radix array, in which call stacks share their callers. It is a run of entries: a length,
 * the frames that the stack has for itself, leaf first, and if those are fewer than the length, a
 * negative word that jumps forward to the rest of its frames in a later entry. */
#ifndef CODECS_MEMPROF_SECTION_RADIX_H
#define CODECS_MEMPROF_SECTION_RADIX_H

#include "codecs/memprof/section/section.h"

/* Positions count words from the start of the array. */
struct radix_entry {
    uint64_t position; /* of the length */
    uint32_t length;
    struct reader own_frames;
    uint32_t shared;      /* how many frames come after the jump */
    uint64_t jump_offset; /* in the file */
    uint64_t target;
};

/* Takes the next entry from `rest`, which is what is left of `array`. False at the end, and with a
 * finding when the entry is malformed; `rest` has then failed. */
MUST_USE bool radix_next_entry(struct context *context, struct reader array, struct reader *rest,
                               struct radix_entry *entry);

#endif
