/* Any bytes get a consistent verdict, and so they do when an allocation fails. */
#include "codecs/digest/name_hash.h"
#include "fuzz/allocation.h"
#include "fuzz/target.h"

#include <elf.h>

/* All that allocates. A dump or conversion may fail, but not without a finding. */
static profcheck_result *use(struct bytes file, const struct profcheck_options *options)
{
    profcheck_result *result = profcheck_check(file.data, file.size, options);
    struct profcheck_output output;
    if (result && profcheck_verdict(result) == PROFCHECK_VALID) {
        profcheck_memprof_of(result);
        profcheck_dump(result, PROFCHECK_JSON, &output);
        profcheck_convert(result, NULL, &output);
    }
    return result;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct bytes file = {data, size};
    struct profcheck_options options = fuzz_options();
    options.describe = true;
    options.max_nesting = 32;

    fail_allocation(NO_ALLOCATION);
    profcheck_result *result = use(file, &options);
    const uint64_t allocations = count_allocations();
    require(verdict_fault(result, size));
    const enum profcheck_verdict verdict = profcheck_verdict(result);
    require(memprof_fault(result));
    profcheck_free(result);
    if (bytes_start_with(file, BYTES(ELFMAG))) {
        require(binary_fault(data, size, &options));
    }

    /* The input picks the allocation, so that a find can be repeated. */
    fail_allocation(name_hash(file) % allocations);
    result = use(file, &options);
    count_allocations();
    if (result) {
        require(verdict_fault(result, size));
        /* The search for the root cause of a refusal may be given up in silence. */
        const bool still_refused =
            verdict != PROFCHECK_VALID && profcheck_verdict(result) == verdict;
        const bool reported = profcheck_verdict(result) >= PROFCHECK_OVER_LIMIT;
        require(reported || still_refused ? NULL : "a failed allocation went unreported");
    }
    profcheck_free(result);
    return 0;
}
