#include "lib/query/functions.h"

static int hottest_first(const void *left, const void *right)
{
    const struct profcheck_function *a = left;
    const struct profcheck_function *b = right;
    if (a->hotness != b->hotness) {
        return compare_u64(b->hotness, a->hotness);
    }
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : compare_u64(a->hash, b->hash);
}

struct profcheck_activity activity_of(const struct function_list *list)
{
    struct profcheck_activity activity = {.functions = list->functions.count};
    for (size_t i = 0; i < list->contexts.count; i++) {
        add_saturating(&activity.total_count, list->contexts.items[i].count);
    }
    for (size_t i = 0; i < list->functions.count; i++) {
        const struct listed_function *function = &list->functions.items[i];
        activity.executed += function->ran;
        add_saturating(&activity.total_count, list->is_by_context ? 0 : function->shown.total);
    }
    return activity;
}

static profcheck_functions *list_unsorted(const struct checked *checked, struct context *context)
{
    const struct family *family = checked->family;
    if (!is_well_formed(checked) || !family || !family->query.list_functions ||
        !expect_binary(checked, context)) {
        return NULL;
    }
    profcheck_functions *functions = arena_alloc(context->kept, 1, sizeof *functions);
    struct context loading = context_fork(context);
    loading.skips_layout = true;
    void *model = load_model(checked, &loading, context->arena);
    if (!functions || !model ||
        (needs_binary(checked) && family->match.complete &&
         !family->match.complete(&checked->match, context, model))) {
        return NULL;
    }
    struct binary_names names = {.context = context, .match = &checked->match};
    family->query.list_functions(context, model, &names, &functions->list);
    functions->activity = activity_of(&functions->list);
    functions->demangle = checked->settings.options.demangle;
    return functions->list.unit && !context->budget->exhausted ? functions : NULL;
}

const profcheck_functions *functions_of(const struct checked *checked, struct context *context)
{
    profcheck_functions *functions = list_unsorted(checked, context);
    if (functions) {
        LIST_SORT(&functions->list.functions, hottest_first);
    }
    return functions;
}

void describe_activity(struct checked *checked)
{
    struct context *context = &checked->check.context;
    const bool has_counts =
        checked->family && (checked->family->check.expected_as & PROFCHECK_EXPECT_MEMPROF) == 0;
    if (!context->description.wanted || context->budget->exhausted || !has_counts) {
        return;
    }
    struct operation listing;
    begin_operation_on(checked, &listing);
    const profcheck_functions *functions = list_unsorted(checked, &listing.context);
    if (operation_end(&listing) && functions && !functions->list.are_allocations) {
        describe_total(context, "executed_functions", functions->activity.executed);
        describe_total(context, "total_count", functions->activity.total_count);
    } else if (listing.budget.system_refused) {
        budget_allocation_failed(context->budget);
    }
    operation_release(&listing);
}
