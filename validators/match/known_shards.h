/* Matches the shards of a program that the cache knows, without a model. They all have the same
 * standing, so only their counters are weighed. */
#ifndef VALIDATORS_MATCH_KNOWN_SHARDS_H
#define VALIDATORS_MATCH_KNOWN_SHARDS_H

#include "validators/match/counters.h"

/* False, having done nothing, unless the check has passed the file as such a shard. */
MUST_USE bool match_known_shard(struct match *match);

/* Offers a file to the cache, after match_counters. */
void remember_matched_file(const struct match *match, const struct instr_model *model);

#endif
