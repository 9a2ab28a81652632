/* Coverage reports. */
#include "lib/api/result.h"

const struct profcheck_llvm_cov *profcheck_llvm_cov(const profcheck_result *result)
{
    return result->outlook.is_known ? &result->outlook.counts : NULL;
}
