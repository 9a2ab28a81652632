/* The second step of a match of counters: chooses the binaries that a profile is from. */
#ifndef VALIDATORS_MATCH_CHOICE_H
#define VALIDATORS_MATCH_CHOICE_H

#include "validators/match/standing.h"

/* Whether a binary with another build id will do, if its functions fit. A bound is enough for a
 * merged profile, which is kept to be used with later builds. */
static inline bool functions_decide(const struct match *match, bool is_raw)
{
    return match->options->allow_other_builds || (!is_raw && match->options->limit_stale);
}

/* Sets the standing's chosen, nearest and rebuilt binaries, and its near names. Each binary is
 * measured a few times at most. */
void choose_binaries(struct profile_index *index, const struct match *match, struct arena *arena,
                     struct standing *standing);

#endif
