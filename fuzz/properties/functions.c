#include "fuzz/properties/properties.h"

static const char *function_fault(const profcheck_functions *functions, size_t index)
{
    const struct profcheck_function *function = profcheck_function_at(functions, index);
    uint64_t total = 0;
    for (size_t i = 0; i < function->counter_count; i++) {
        add_saturating(&total, function->counters[i]);
    }
    if (total != function->total) {
        return "a function's total is not the sum of its counters";
    }
    if (index == 0 && !profcheck_find_function(functions, function->name, NULL)) {
        return "a function is not found by its name";
    }
    return index > 0 && profcheck_function_at(functions, index - 1)->hotness < function->hotness
               ? "the functions are not hottest first"
               : NULL;
}

const char *functions_fault(profcheck_result *result)
{
    const profcheck_functions *functions = profcheck_functions_of(result);
    const char *fault = NULL;
    for (size_t i = 0; functions && !fault && profcheck_function_at(functions, i); i++) {
        fault = function_fault(functions, i);
    }
    const struct profcheck_diff *diff = functions ? profcheck_diff(result, result, NULL) : NULL;
    for (int change = 0; diff && change < PROFCHECK_CHANGE_COUNT; change++) {
        fault = diff->changes[change].count > 0 ? "a profile differs from itself" : fault;
    }
    return fault;
}
