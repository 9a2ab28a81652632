/* Merging: the results that a caller gives, on their way into a batch. */
#include "lib/api/result.h"
#include "lib/api/sized.h"
#include "lib/merge/batch.h"

#include <stdlib.h>

struct profcheck_merge {
    profcheck_result *sum;
    size_t unknown_size; /* of options that set a field which the library does not know */
    struct profcheck_merge_options options;
    struct profcheck_target target;
    struct batch batch;
};

/* The shapes of a valid file. They are found in `context` unless its check has listed them. */
static struct shape_list shapes_of(const struct checked *file, struct context *context)
{
    const struct facts *facts = &check_of(file)->facts;
    struct context listing = context_fork_quietly(context, context->arena);
    listing.input = &file->input;
    listing.format = check_of(file)->format;
    listing.facts.wants_shapes = true;
    budget_renew(context->budget);
    if (file->family->merge.list_shapes) {
        file->family->merge.list_shapes(&listing, file->format, facts);
    } else if (!facts->wants_shapes && file->family->merge.report_shape && file->format) {
        file->format->validate(&listing);
    } else {
        return (struct shape_list){facts->shapes.items, facts->shapes.count};
    }
    return (struct shape_list){listing.facts.shapes.items, listing.facts.shapes.count};
}

/* Begins one of the result's operations on its file or substitute, under the limits of `settings`.
 */
static struct context *begin_under(const struct settings *settings, profcheck_result *result,
                                   struct operation *operation, const struct checked *file)
{
    restart_operation(result, operation);
    operation_release(operation);
    operation_begin(operation, settings, &file->input);
    operation_allow_for(operation, settings, file->expansion);
    operation->context.format = check_of(file)->format;
    return &operation->context;
}

static void prepare(profcheck_result *result, const struct settings *settings, enum merger merger,
                    bool salvage)
{
    if (result->is_prepared && result->merger == merger) {
        return;
    }
    substitutes_release(&result->substitutes);
    struct context *context = begin_under(settings, result, &result->preparation, &result->checked);
    const struct checked *file =
        merger == MERGED_BY_PROFCHECK
            ? make_substitutes(&result->checked, context, salvage, &result->substitutes)
            : (is_valid(&result->checked) ? &result->checked : NULL);
    result->offer = (struct offer){.file = file, .path = result->checked.settings.options.path};
    if (file) {
        result->offer.shapes = shapes_of(file, context);
    }
    result->offer.file = operation_end(&result->preparation) ? file : NULL;
    result->is_prepared = true;
    result->merger = merger;
}

bool profcheck_prepare_merge(profcheck_result *result, bool salvage)
{
    prepare(result, &result->checked.settings, MERGED_BY_PROFCHECK, salvage);
    return result->offer.file != NULL;
}

profcheck_merge *profcheck_merge_new(const struct profcheck_options *options)
{
    struct profcheck_options known;
    bool is_understood = import_sized(&known, sizeof known, options);
    profcheck_merge *merge = calloc(1, sizeof *merge);
    profcheck_result *sum = merge ? new_result((struct input){0}, &known) : NULL;
    if (!sum) {
        free(merge);
        return NULL;
    }
    is_understood &= import_sized(&merge->options, sizeof merge->options, known.merge);
    is_understood &= import_sized(&merge->target, sizeof merge->target, merge->options.target);
    merge->sum = sum;
    merge->unknown_size = is_understood ? 0 : options->struct_size;
    batch_begin(&merge->batch, &sum->checked, &merge->options, &merge->target);
    return merge;
}

static bool has_warnings(const profcheck_result *result)
{
    return finding_at(&check_of(&result->checked)->findings, 0) ||
           finding_at(&result->preparation.context.findings, 0);
}

bool profcheck_merge_add(profcheck_merge *merge, profcheck_result *result, uint64_t weight)
{
    const struct settings *settings = &merge->sum->checked.settings;
    if (result) {
        prepare(result, settings, merge->batch.merger, merge->target.salvage);
    }
    if (!result || !result->offer.file || (merge->options.strict && has_warnings(result))) {
        batch_pass_over(&merge->batch);
        return false;
    }
    struct context *context = begin_under(settings, result, &result->merging, result->offer.file);
    result->offer.weight = weight != 0 ? weight : 1;
    const bool is_added = batch_take(&merge->batch, &result->offer, context);
    operation_end(&result->merging);
    return is_added;
}

bool profcheck_merge_wants(profcheck_merge *merge, size_t *index)
{
    return batch_wants(&merge->batch, index);
}

bool profcheck_merge_largest_share(const profcheck_merge *merge, size_t *index, double *percent)
{
    return batch_largest_share(&merge->batch, index, percent);
}

profcheck_result *profcheck_merge_finish(profcheck_merge *merge)
{
    profcheck_result *sum = merge->sum;
    if (merge->unknown_size == 0) {
        batch_end(&merge->batch);
    } else {
        report_unknown_field(&sum->checked.check.context, "profcheck_options", merge->unknown_size);
    }
    checked_end(&sum->checked);
    merge->sum = NULL;
    profcheck_merge_free(merge);
    return sum;
}

void profcheck_merge_free(profcheck_merge *merge)
{
    if (merge) {
        if (merge->sum) {
            checked_end(&merge->sum->checked);
        }
        profcheck_free(merge->sum);
        batch_release(&merge->batch);
        free(merge);
    }
}
