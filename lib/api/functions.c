/* The functions of a profile, and how they differ from those of another. */
#include "lib/api/result.h"
#include "lib/api/sized.h"
#include "lib/query/diff.h"
#include "lib/query/search.h"

static const profcheck_functions *list_in(profcheck_result *result, struct operation *operation,
                                          enum list_purpose purpose, size_t hottest_count)
{
    restart_operation(result, operation);
    const profcheck_functions *functions =
        functions_of(&result->checked, &operation->context, purpose, hottest_count);
    return operation_end(operation) ? functions : NULL;
}

const profcheck_functions *profcheck_functions_of(profcheck_result *result)
{
    const size_t hottest = result->checked.settings.options.hottest;
    if (!result->functions) {
        restart_operation(result, &result->outlining); /* or a finding would show twice */
        result->outline = NULL;
        result->functions =
            list_in(result, &result->listing, hottest > 0 ? LIST_HOTTEST : LIST_ALL, hottest);
    }
    return result->functions;
}

const struct profcheck_activity *profcheck_activity_of(const profcheck_functions *functions)
{
    return &functions->activity;
}

const char *profcheck_hotness_of(const profcheck_functions *functions)
{
    return hotness_of(&functions->list);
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
    if (result->functions && result->functions->list.purpose == LIST_ALL) {
        return result->functions;
    }
    if (!result->outline) {
        if (!result->functions) {
            restart_operation(result, &result->listing); /* likewise */
        }
        result->outline = list_in(result, &result->outlining, LIST_FOR_COMPARING, 0);
    }
    const profcheck_functions *functions = result->outline;
    const struct checked *checked = &result->checked;
    if (!functions && checked->family && is_well_formed(checked) &&
        result->outlining.context.findings.verdict == PROFCHECK_VALID) {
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
