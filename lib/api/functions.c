/* The functions of a profile, and how they differ from those of another. */
#include "lib/api/result.h"
#include "lib/api/sized.h"
#include "lib/query/diff.h"
#include "lib/query/search.h"

const profcheck_functions *profcheck_functions_of(profcheck_result *result)
{
    if (!result->functions) {
        restart_operation(result, &result->listing);
        const profcheck_functions *functions =
            functions_of(&result->checked, &result->listing.context);
        result->functions = operation_end(&result->listing) ? functions : NULL;
    }
    return result->functions;
}

const struct profcheck_activity *profcheck_activity_of(const profcheck_functions *functions)
{
    return &functions->activity;
}

const char *profcheck_hotness_of(const profcheck_functions *functions)
{
    if (functions->list.are_allocations) {
        return "allocated bytes";
    }
    return functions->list.are_samples ? "total samples" : "largest counter";
}

const struct profcheck_function *profcheck_function_at(const profcheck_functions *functions,
                                                       size_t index)
{
    return index < functions->list.functions.count ? &functions->list.functions.items[index].shown
                                                   : NULL;
}

const struct profcheck_function *profcheck_find_function(const profcheck_functions *functions,
                                                         const char *name,
                                                         const struct profcheck_function *previous)
{
    return find_function(functions, name, previous);
}

/* A file that is sound, but of another family, has no finding yet that says so. */
static const profcheck_functions *functions_to_compare(profcheck_result *result,
                                                       struct context *context, const char *age)
{
    const profcheck_functions *functions = profcheck_functions_of(result);
    const struct checked *checked = &result->checked;
    if (!functions && checked->family && is_well_formed(checked) &&
        result->listing.context.findings.verdict == PROFCHECK_VALID) {
        report(context, RULE_DIFF_KIND, 0,
               "the %s file holds %s data, which has no counts by function", age,
               checked->family->title);
    }
    return functions;
}

const struct profcheck_diff *profcheck_diff(profcheck_result *before, profcheck_result *after,
                                            const struct profcheck_diff_options *options)
{
    restart_operation(after, &after->comparing);
    struct context *context = &after->comparing.context;
    struct profcheck_diff_options known;
    const struct profcheck_diff *diff = NULL;
    if (import_sized(&known, sizeof known, options)) {
        const profcheck_functions *old_ones = functions_to_compare(before, context, "old");
        const profcheck_functions *new_ones =
            old_ones ? functions_to_compare(after, context, "new") : NULL;
        operation_rescale(&after->comparing, &after->checked.settings,
                          before->checked.input.size + after->checked.input.size);
        diff = new_ones ? diff_functions(context, old_ones, new_ones, &known) : NULL;
    } else {
        report_unknown_field(context, "profcheck_diff_options", options->struct_size);
    }
    after->diff = operation_end(&after->comparing) ? diff : NULL;
    return after->diff;
}
