/* A failed allocation is never taken for a fact about the file. */
#include "fuzz/allocation.h"
#include "fuzz/properties.h"

/* Each operation that allocates. Stops at the first that is refused memory, whose findings the next
 * would withdraw. */
static profcheck_result *use(struct bytes file, const struct profcheck_options *options)
{
    profcheck_result *result = profcheck_check(file.data, file.size, options);
    struct profcheck_target salvage = PROFCHECK_TARGET_INIT;
    struct profcheck_output output;
    salvage.salvage = true;
    if (result && cites(result, "file.cbor")) {
        profcheck_free(result);
        result = profcheck_open_dump(file.data, file.size, options);
    }
    if (result) {
        profcheck_memprof_of(result);
        profcheck_dump(result, PROFCHECK_JSON, &output);
    }
    if (result && !profcheck_system_refused(result)) {
        profcheck_convert(result, &salvage, &output);
    }
    return result;
}

uint64_t allocations_of_use(struct bytes file, const struct profcheck_options *options)
{
    fail_allocation(NO_ALLOCATION);
    profcheck_free(use(file, options));
    return count_allocations();
}

const char *allocation_fault(struct bytes file, const struct profcheck_options *options,
                             uint64_t number)
{
    fail_allocation(number);
    profcheck_result *result = use(file, options);
    const bool was_reached = count_allocations() > number;
    const char *fault = result ? findings_fault(result, file.size) : NULL;
    if (result && !fault && was_reached &&
        !(cites(result, "limit.memory") && profcheck_system_refused(result))) {
        fault = "a failed allocation went unreported";
    }
    profcheck_free(result);
    return fault;
}
