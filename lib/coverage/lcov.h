/* From the sum of a merge and its binaries to an lcov report. */
#ifndef LIB_COVERAGE_LCOV_H
#define LIB_COVERAGE_LCOV_H

#include "lib/check/checked.h"

/* As a report names the output. Nothing reads it. */
extern const struct format lcov_format;

/* The binaries are the sum's candidates. False, with a finding or an exhausted budget, on failure.
 */
MUST_USE bool write_coverage_report(const struct checked *sum, struct context *context,
                                    const struct profcheck_lcov_options *options,
                                    struct writer *writer,
                                    struct profcheck_coverage_totals *totals);

/* The size of all that the report is made from, by which its default limits go. */
uint64_t size_of_operands(const struct checked *sum);

#endif
