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
    if (!checked->format) {
        return false; /* a merge of nothing */
    }
    const bool is_loadable = !checked->format->part || checked->part;
    if (!is_loadable) {
        report(context, RULE_CONVERT_TARGET, 0,
               "the binary was opened to hold profiles against; check it to dump or convert it");
    }
    return is_loadable;
}

bool needs_salvage(const struct checked *checked)
{
    const struct salvage_ops *ops =
        checked->format && checked->format->family ? checked->format->family->salvage : NULL;
    return checked->mend || (ops && ops->applies(checked->format, &check_of(checked)->findings));
}

bool needs_binary(const struct checked *checked)
{
    const struct family *family = checked->format->family;
    return family && family->kind &&
           family->kind(checked->format, &check_of(checked)->description).records >=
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

static bool load(const struct checked *checked, struct context *context, void *model)
{
    if (checked->format == &dump_format) {
        checked->family->load_dump(context, dump_open(context), model);
        return !dump_failed(context);
    }
    if (checked->format == &sum_format) {
        return checked->sum_ops->load(checked->part, context, model);
    }
    if (checked->format->part) {
        return checked->part && checked->format->part->load(context, checked->part, model);
    }
    return checked->family->load(context, checked->format, model);
}

void *load_model(const struct checked *checked, const struct context *context, struct arena *arena)
{
    assert(is_well_formed(checked));
    struct context loading = context_fork_quietly(context, arena);
    loading.input = &checked->input;
    loading.format = check_of(checked)->format;
    void *model = arena_alloc(arena, 1, checked->family->model_size);
    return model && load(checked, &loading, model) && !context->budget->exhausted ? model : NULL;
}
