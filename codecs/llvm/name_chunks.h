/* Lists of names as raw profiles, vtable sections and data-access profiles store them: chunks of
 * a plain length, a packed length (0 if stored plain) and names joined by the byte 0x01. */
#ifndef CODECS_LLVM_NAME_CHUNKS_H
#define CODECS_LLVM_NAME_CHUNKS_H

#include "codecs/base/writer.h"
#include "codecs/report/context.h"

#define NAME_SEPARATOR 0x01

/* How a run of names was stored. */
struct stored_chunk {
    size_t first;
    size_t count;
    bool compressed;
    size_t zeros_after;
};

typedef LIST(struct stored_chunk) stored_chunks;

/* One chunk of so many names, or none if that is 0. */
stored_chunks chunk_of_names(struct arena *arena, size_t count, bool compressed);

struct name_chunk {
    struct reader names;
    bool compressed;
    bool finished;
    size_t zeros_after; /* linkers pad between the chunks of two objects */
};

/* False, with the budget exhausted, if the section's chunks state more than may be inflated. It
 * spares the work on those that would fit. */
MUST_USE bool may_inflate_names(struct context *context, struct reader section);

/* For a section that is well formed. */
bool has_compressed_chunk(struct reader section);

/* Takes the next chunk from a section that is not yet empty, inflating it into `arena`. False,
 * with a finding or an exhausted budget, when it is malformed. */
MUST_USE bool take_name_chunk(struct context *context, struct arena *arena, struct reader *section,
                              struct name_chunk *chunk);

/* The chunk's next name, which may be empty. False after the last. */
static inline bool next_name(struct name_chunk *chunk, struct reader *name)
{
    if (chunk->finished) {
        return false;
    }
    bool more = false;
    *name = read_until(&chunk->names, NAME_SEPARATOR, &more);
    chunk->finished = !more;
    return true;
}

/* Writes chunks of the names that `name_at` finds in `source`. */
void write_name_chunks(struct context *context, struct writer *writer, const stored_chunks *chunks,
                       struct bytes (*name_at)(const void *source, size_t index),
                       const void *source);

#endif
