/* Adding up checked files. */
#include "lib/api/merge/kind.h"
#include "lib/api/sized.h"

/* The sum is the input of a result whose check is still going on, and lies in that check's memory.
 */
struct profcheck_merge {
    profcheck_result *result;
    struct summing summing;
    profcheck_kind kind; /* 0 until a file was added */
    const struct sum_ops *ops;
    void *sum;
};

bool profcheck_prepare_merge(profcheck_result *result, bool salvage)
{
    if (!result->is_prepared) {
        restart_operation(result, &result->preparation);
        const struct checked *mergeable = make_stand_ins(
            &result->checked, &result->preparation.context, salvage, &result->stand_ins);
        result->mergeable = operation_end(&result->preparation) ? mergeable : NULL;
        result->is_prepared = true;
    }
    if (profcheck_kind_of(result) == 0) {
        profcheck_require_merge(result, 0); /* says why */
    }
    return profcheck_kind_of(result) != 0;
}

profcheck_merge *profcheck_merge_new(const struct profcheck_options *options)
{
    struct profcheck_options known;
    const bool is_understood = import_sized(&known, sizeof known, options);
    profcheck_result *result = new_result((struct input){0}, &known);
    profcheck_merge *merge = result ? arena_alloc(&result->retired, 1, sizeof *merge) : NULL;
    if (!merge) {
        profcheck_free(result);
        return NULL;
    }
    struct context *context = &result->checked.check.context;
    merge->result = result;
    merge->summing = (struct summing){.arena = context->kept, .hash_seed = context->hash_seed};
    if (!is_understood) {
        report_unknown_field(context, "profcheck_options", options->struct_size);
    }
    return merge;
}

/* Until a file was added, the next may be of any family. */
static bool begin_sum(profcheck_merge *merge, const struct sum_ops *ops)
{
    if (merge->ops != ops) {
        merge->ops = ops;
        merge->sum = arena_alloc(merge->summing.arena, 1, ops->size);
        if (merge->sum) {
            ops->init(merge->sum, &merge->summing);
        }
    }
    return !merge->summing.arena->budget->exhausted;
}

bool profcheck_merge_add(profcheck_merge *merge, profcheck_result *result, uint64_t weight)
{
    if (profcheck_prepare_merge(result, false) && merge->kind != 0) {
        profcheck_require_merge(result, merge->kind);
    }
    const profcheck_kind kind = profcheck_kind_of(result);
    if (kind == 0) {
        return false;
    }
    const struct checked *subject = subject_of(result);
    struct checked *total = &merge->result->checked;
    add_saturating(&total->input.size, subject->input.size);
    operation_rescale(&total->check, &total->settings, total->input.size);
    if (!begin_sum(merge, family_of(kind)->merge.sum)) {
        return true; /* the sum has failed, not the file */
    }
    merge->summing.input_number++;
    merge->summing.input_path = result->checked.settings.options.path;
    const bool added = merge->ops->add(merge->sum, begin_requirement(result, subject),
                                       &subject->origin, weight != 0 ? weight : 1);
    operation_end(&result->requirement);
    merge->kind = added && !joins_as_guest(kind, merge->kind) ? kind : merge->kind;
    return added;
}

static bool load_sum(const struct checked *checked, struct context *context, void *model)
{
    return checked->family->merge.sum->load(checked->held, context, model);
}

static const struct source sum_source = {load_sum, .shows_output = true};

profcheck_result *profcheck_merge_finish(profcheck_merge *merge)
{
    struct checked *total = &merge->result->checked;
    struct context *context = &total->check.context;
    if (merge->kind == 0) {
        context->compatibility.readers = 0;
        report(context, RULE_MERGE_NOTHING, 0,
               "no file was accepted, so there is nothing to write");
    } else if (!context->budget->exhausted) {
        report_sum_notes(context, &merge->summing);
        total->origin = merge->ops->finish(merge->sum, context);
        total->source = &sum_source;
        total->family = total->origin.format->family;
        total->held = merge->sum;
    }
    checked_end(total);
    return merge->result;
}
