/* Beside the sum of a merge for coverage, one for each set of binaries that counts have come from.
 * They lie in the memory of that sum, and fail with it. */
#ifndef LIB_FAMILIES_COVERAGE_SHARES_H
#define LIB_FAMILIES_COVERAGE_SHARES_H

#include "codecs/base/interner.h"
#include "lib/families/family.h"

struct shared_sums {
    struct summing summing; /* apart from the merge's, which has the same notes already */
    struct interner owners; /* each has a bool for each candidate */
    LIST(void *) sums;      /* one for each of those */
};

struct shared_sums shared_sums_beside(const struct summing *summing);

/* For the input of the context, which the merge has just added. It does nothing unless the input's
 * options ask for it, and have several binaries. */
void add_to_shares(struct shared_sums *shares, const struct context *context,
                   const struct origin *origin, uint64_t weight);

#endif
