/* Holds a merge against the sum of its shards' figures. */
#ifndef FUZZ_PROPERTIES_SUMS_H
#define FUZZ_PROPERTIES_SUMS_H

#include "fuzz/properties/merging.h"

/* Takes a merge in which the first files set the standard, and the file that it made. A shard that
 * passes its check was added, unless its content shows a reason. The shards that were added have
 * one shape for each function, and the file is their sum. Gives NULL, or what went wrong. */
const char *sum_fault(const struct merged *merged, const struct shard *shards, size_t count,
                      const struct profcheck_options *options, struct bytes sum);

#endif
