/* What a coverage report loses of the binaries' functions. --max-stale bounds this share in place
 * of that of the counts, since a function that llvm-cov drops is lost whether or not it ran. */
#ifndef VALIDATORS_MATCH_REPORT_LOSS_H
#define VALIDATORS_MATCH_REPORT_LOSS_H

#include "validators/match/standing.h"

/* Counts distinct functions, as a report of several binaries has each once. */
struct report_loss {
    struct key_map functions;
    struct key_map lost;
};

static inline struct report_loss report_loss_in(const struct context *context)
{
    return (struct report_loss){key_map_in(context->arena, context->hash_seed),
                                key_map_in(context->arena, context->hash_seed)};
}

/* Adds all that the binary's mapping has to `functions`. */
void count_reported(struct report_loss *loss, const struct candidate *candidate);

/* Sets what the standing says of the chosen binaries' functions: which a raw shard lacks, and which
 * a report loses. */
void measure_built_functions(const struct profile_index *index, const struct match *match,
                             struct arena *arena, struct standing *standing);

#endif
