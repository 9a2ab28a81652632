/* The second step of a match of counters: chooses the binaries that a profile is from. */
#ifndef VALIDATORS_MATCH_CHOICE_H
#define VALIDATORS_MATCH_CHOICE_H

#include "validators/match/overlap.h"

/* Claims the binaries that have the profile's ids, those whose every function it has, and then
 * those, the nearest first, that name functions which are still without a binary. Returns all that
 * were compared, the nearest first. No binary is measured more than three times. */
overlap_list choose_binaries(struct profile_index *index, const struct match *match);

#endif
