/* Where every operation after the check starts. */
#include "lib/check/checked.h"

void begin_operation_on(const struct checked *checked, struct operation *operation)
{
    operation_begin(operation, &checked->settings, &checked->input);
    operation_allow_for(operation, &checked->settings, checked->expansion);
    operation->context.format = check_of(checked)->format;
}

bool expect_loadable(const struct checked *checked, struct context *context)
{
    if (!checked->source && !checked->container) {
        return false; /* a merge of nothing, which has said so */
    }
    const bool is_loadable = !checked->container || checked->held;
    if (!is_loadable) {
        report(context, RULE_CONVERT_TARGET, 0,
               "the binary was opened to hold profiles against; check it to dump or convert it");
    }
    return is_loadable;
}

bool needs_salvage(const struct checked *checked)
{
    const struct salvage_ops *ops = checked->format ? checked->family->convert.salvage : NULL;
    return checked->mend || (ops && ops->applies(checked->format, &check_of(checked)->findings));
}

bool needs_binary(const struct checked *checked)
{
    const struct family *family = checked->family;
    return family && family->merge.class_of &&
           family->merge.class_of(checked->origin.format, &check_of(checked)->facts).records >=
               RECORDS_IN_BINARY;
}

bool expect_binary(const struct checked *checked, struct context *context)
{
    const bool lacks_it = needs_binary(checked) && !checked->was_matched;
    if (lacks_it) {
        report(context, RULE_MERGE_NEEDS_BINARY, 0,
               "the file does not name its functions; the profiled binary does");
    }
    return !lacks_it;
}

void *load_model(const struct checked *checked, const struct context *context, struct arena *arena)
{
    assert(is_well_formed(checked));
    struct context loading = context_fork_quietly(context, arena);
    loading.input = &checked->input;
    loading.format = check_of(checked)->format;
    void *model = arena_alloc(arena, 1, checked->family->model_size);
    return model && checked->source->load(checked, &loading, model) && !context->budget->exhausted
               ? model
               : NULL;
}
