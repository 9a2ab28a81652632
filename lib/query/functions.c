#include "lib/query/functions.h"

static struct profcheck_activity activity_of(const struct function_list *list)
{
    struct profcheck_activity activity = list->left_out;
    activity.functions += list->idle.count;
    add_saturating(&activity.total_count, total_of_contexts(list));
    for (size_t i = 0; i < list->functions.count; i++) {
        count_listed(&activity, list, &list->functions.items[i]);
    }
    return activity;
}

static void list_from_model(const struct checked *checked, struct context *context,
                            struct function_list *list)
{
    const struct family *family = checked->family;
    struct context loading = context_fork(context);
    loading.skips_layout = true;
    void *model = load_model(checked, &loading, context->arena);
    if (model && (!needs_binary(checked) || !family->match.complete ||
                  family->match.complete(&checked->match, context, model))) {
        struct binary_names names = {.context = context, .match = &checked->match};
        family->query.list_functions(context, model, &names, list);
    }
}

profcheck_functions *functions_of(const struct checked *checked, struct context *context,
                                  enum list_purpose purpose, size_t hottest_count)
{
    const struct family *family = checked->family;
    if (!is_well_formed(checked) || !family || !family->query.list_functions ||
        !expect_binary(checked, context)) {
        return NULL;
    }
    profcheck_functions *functions = arena_alloc(context->kept, 1, sizeof *functions);
    if (!functions) {
        return NULL;
    }
    functions->demangle = checked->settings.options.demangle;
    struct function_list *list = &functions->list;
    *list = (struct function_list){.purpose = purpose, .hottest_count = hottest_count};
    if (purpose != LIST_ALL && family->query.list_from_file) {
        family->query.list_from_file(context, checked->format, list);
    }
    if (!list->unit) {
        list_from_model(checked, context, list);
    }
    if (!list->unit || context->budget->exhausted) {
        return NULL;
    }
    functions->activity = activity_of(list);
    if (purpose == LIST_ALL) {
        sort_hottest_first(context->budget, list);
    } else if (purpose == LIST_HOTTEST) {
        keep_hottest(context->budget, list);
    }
    return context->budget->exhausted ? NULL : functions;
}

const profcheck_functions *describe_activity(struct checked *checked, struct operation *listing)
{
    struct context *context = &checked->check.context;
    const bool has_counts =
        checked->family && (checked->family->check.expected_as & PROFCHECK_EXPECT_MEMPROF) == 0;
    if (!context->description.wanted || context->budget->exhausted || !has_counts) {
        return NULL;
    }
    const size_t hottest = checked->settings.options.hottest;
    begin_operation_on(checked, listing);
    const profcheck_functions *functions =
        functions_of(checked, &listing->context, LIST_HOTTEST, hottest);
    functions = operation_end(listing) ? functions : NULL;
    if (functions && !functions->list.are_allocations) {
        describe_total(context, "executed_functions", functions->activity.executed);
        describe_total(context, "total_count", functions->activity.total_count);
    } else if (listing->budget.system_refused) {
        budget_allocation_failed(context->budget);
    }
    if (functions && hottest > 0) {
        return functions;
    }
    operation_release(listing);
    *listing = (struct operation){0};
    return NULL;
}
