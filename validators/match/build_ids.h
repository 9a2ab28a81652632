/* Does this profile belong to this binary? */
#ifndef VALIDATORS_MATCH_BUILD_IDS_H
#define VALIDATORS_MATCH_BUILD_IDS_H

#include "lib/api/result.h"

/* Holds a well-formed file against options.binary, if there is one. */
void compare_with_binary(profcheck_result *result);

/* The part of that for sample profiles. False when the profile is not probe-based. */
bool compare_checksums(profcheck_result *result, const struct binary *binary);

static inline double percent_unusable(const struct profcheck_share *share)
{
    return share->total > 0
               ? 100 * ((double)share->stale + (double)share->absent) / (double)share->total
               : 0;
}

#endif
