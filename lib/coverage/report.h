/* Makes the coverage report of binaries: one for each, from the counts that are its own, added up.
 */
#ifndef LIB_COVERAGE_REPORT_H
#define LIB_COVERAGE_REPORT_H

#include "codecs/coverage/hits/hits.h"
#include "lib/coverage/operands.h"

/* Counts, and the binaries that they came from. With several of those, it is not known which of
 * them ran a function that they have in common, so it counts for one. */
struct share {
    struct profile_records records;
    const bool *is_owner; /* for each candidate */
};

struct report_request {
    const struct candidate *candidates;
    size_t candidate_count;
    const struct share *shares;
    size_t share_count;
    const struct profcheck_lcov_options *options;
};

/* Fills and finishes empty hits, and warns of what they cannot tell. Failure shows in the budget.
 */
void make_coverage_report(struct context *context, const struct report_request *request,
                          struct coverage_hits *hits);

#endif
