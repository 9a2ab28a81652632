/* Coverage reports. */
#include "lib/api/result.h"
#include "lib/coverage/lcov.h"

const struct profcheck_llvm_cov *profcheck_llvm_cov(const profcheck_result *result)
{
    return result->outlook.is_known ? &result->outlook.counts : NULL;
}

const struct profcheck_coverage_totals *profcheck_coverage_totals(const profcheck_result *sum)
{
    return sum->converted.format == &lcov_format ? &sum->coverage_totals : NULL;
}
