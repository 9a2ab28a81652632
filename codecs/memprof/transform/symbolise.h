/* Turns the addresses of a raw profile into functions and lines, as LLVM's RawMemProfReader does,
 * but in every binary that is given. */
#ifndef CODECS_MEMPROF_TRANSFORM_SYMBOLISE_H
#define CODECS_MEMPROF_TRANSFORM_SYMBOLISE_H

#include "codecs/memprof/content.h"
#include "codecs/memprof/transform/loaded.h"

struct symbolising_tally {
    struct profcheck_symbolised shares;
    const struct loaded_code *split; /* has an address that another file describes; or NULL */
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
