/* Finds the absent functions that a binary has under nearly the same name. */
#ifndef VALIDATORS_MATCH_NEAR_NAMES_H
#define VALIDATORS_MATCH_NEAR_NAMES_H

#include "validators/match/standing.h"

/* Looks in the claimed binaries, or in the only one. The names are not copied. */
struct moved_functions find_moved(const struct profile_index *index, const struct match *match,
                                  const overlap_list *overlaps);

#endif
