/* The second step of a match of counters: chooses the binaries that a profile is from. */
#ifndef VALIDATORS_MATCH_CHOICE_H
#define VALIDATORS_MATCH_CHOICE_H

#include "validators/match/overlap.h"

/* Whether a binary with another build id will do, if its functions fit. A bound is enough for a
 * merged profile, which is kept to be used with later builds. */
static inline bool functions_decide(const struct match *match, bool is_raw)
{
    return match->options->allow_other_builds || (!is_raw && match->options->limit_stale);
}

/* Claims the binaries that have the profile's ids, those whose every function it has, and then
 * those, the nearest first, that name functions which are still without a binary. Returns all that
 * were compared, the nearest first. No binary is measured more than three times. */
overlap_list choose_binaries(struct profile_index *index, const struct match *match);

/* The binary of which another build wrote the profile or a part of it, or NO_INDEX. */
size_t find_rebuilt(const struct profile_index *index, const struct match *match,
                    const overlap_list *overlaps);

#endif
