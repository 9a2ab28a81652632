/* Turns the addresses of a raw profile into functions and lines, as LLVM's RawMemProfReader does.
 */
#ifndef CODECS_MEMPROF_TRANSFORM_SYMBOLISE_H
#define CODECS_MEMPROF_TRANSFORM_SYMBOLISE_H

#include "codecs/dwarf/index.h"
#include "codecs/memprof/content.h"
#include "codecs/memprof/raw/raw.h"

/* The code of a binary in the process that was profiled. */
struct loaded_program {
    const struct frame_index *frames;
    uint64_t start;
    uint64_t end;
    uint64_t linked_at; /* the address in the binary that `start` stands for */
};

struct symbolising_tally {
    struct profcheck_symbolised shares;
    uint64_t split_addresses; /* whose frames are described in another file */
};

/* Both take the profiles of a well-formed file, and fail only by exhausting the budget. */
MUST_USE bool memprof_tally_symbols(struct context *context, const memprof_raw_profiles *profiles,
                                    const struct loaded_program *program,
                                    struct symbolising_tally *tally);

/* Fills an empty content, with every field that the profiles have. */
MUST_USE bool memprof_symbolise(struct context *context, const memprof_raw_profiles *profiles,
                                const struct loaded_program *program,
                                struct memprof_content *content);

#endif
