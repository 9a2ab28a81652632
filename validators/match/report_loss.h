/* What a coverage report loses of the binaries' functions. --max-stale bounds this share in place
 * of that of the counts, since a function that llvm-cov drops is lost whether or not it ran. */
#ifndef VALIDATORS_MATCH_REPORT_LOSS_H
#define VALIDATORS_MATCH_REPORT_LOSS_H

#include "validators/match/overlap.h"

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

/* Appends the functions of a claimed binary that the profile loses, and returns the name of the
 * first, or an empty one. With `is_complete`, the profile would have each function that was built,
 * so one that it lacks is not known to have never run. */
struct bytes list_lost(const struct profile_index *index, const struct match *match,
                       size_t candidate, bool is_complete, struct arena *arena,
                       lost_function_list *lost);

#endif
