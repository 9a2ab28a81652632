/* Any bytes get a consistent verdict and a report, also when an allocation fails in the check, a
 * dump, a conversion or a merge. */
#include "codecs/digest/name_hash.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct bytes file = {data, size};
    struct profcheck_options options = fuzz_options();
    options.describe = true;
    options.max_nesting = 32;

    profcheck_result *result = profcheck_check(data, size, &options);
    require(verdict_fault(result, size));
    const bool is_valid = profcheck_verdict(result) == PROFCHECK_VALID;
    profcheck_free(result);

    /* The input picks the allocation. Which one that is depends on the build, so test_allocation
     * tries all of them on every find. */
    require(allocation_fault(file, &options, name_hash(file) % allocations_of_use(file, &options)));
    const uint64_t in_merge = is_valid ? allocations_of_merge(file, &options) : 0;
    if (in_merge > 0) {
        require(merge_allocation_fault(file, &options, name_hash(file) % in_merge));
    }
    return 0;
}
