#include "lib/merge/sum.h"

#include "lib/convert/convert.h"

void sum_begin(struct sum *sum, struct checked *total, const struct profcheck_target *target)
{
    *sum = (struct sum){.total = total,
                        .target = target,
                        .summing = {.arena = &total->check.kept,
                                    .hash_seed = total->settings.options.hash_seed,
                                    .target = target,
                                    .reader = target->lossy ? 0 : target->llvm}};
}

void sum_restart(struct sum *sum)
{
    struct checked *total = sum->total;
    struct profcheck_options options = total->settings.options;
    options.path = NULL; /* its copy is about to go */
    operation_end(&total->check);
    checked_release(total);
    checked_begin(total, (struct input){0}, &options);
    sum_begin(sum, total, sum->target);
}

/* Until a file was added, the next may be of any family. */
static bool begin_state(struct sum *sum, const struct sum_ops *ops)
{
    if (sum->ops != ops) {
        sum->ops = ops;
        sum->state = arena_alloc(sum->summing.arena, 1, ops->size);
        if (sum->state) {
            ops->init(sum->state, &sum->summing);
        }
    }
    return !sum->summing.arena->budget->exhausted;
}

bool sum_add(struct sum *sum, const struct checked *file, struct context *context, uint64_t weight,
             const char *path, double *count)
{
    struct checked *total = sum->total;
    add_saturating(&total->input.size, file->input.size);
    operation_rescale(&total->check, &total->settings, total->input.size);
    sum->summing.input_path = path;
    sum->summing.input_total = 0;
    const bool is_added = !begin_state(sum, file->family->merge.sum) ||
                          sum->ops->add(sum->state, context, &file->origin, weight);
    sum->has_files |= is_added;
    *count = (double)sum->summing.input_total * (double)weight;
    return is_added;
}

void sum_allow_empty(struct sum *sum, const struct family *family)
{
    if (!sum->has_files) {
        begin_state(sum, family->merge.sum);
        sum->has_files = true;
    }
}

static bool load(const struct checked *total, struct context *context, void *model)
{
    return total->family->merge.sum->load(total->held, context, model);
}

void sum_end(struct sum *sum)
{
    static const struct source source = {load, .shows_output = true};
    struct checked *total = sum->total;
    struct context *context = &total->check.context;
    if (!sum->has_files) {
        context->compatibility.readers = 0;
        report(context, RULE_MERGE_NOTHING, 0,
               "no file was accepted, so there is nothing to write");
    } else if (!context->budget->exhausted && !total->source) {
        report_sum_notes(context, &sum->summing);
        total->origin = sum->ops->finish(sum->state, context);
        total->source = &source;
        total->family = total->origin.format->family;
        total->held = sum->state;
    }
}

bool sum_passes_limit(struct sum *sum)
{
    const struct checked *total = sum->total;
    if (!sum->has_files) {
        return false;
    }
    sum_end(sum);
    if (total->check.budget.exhausted || total->settings.options.by_binary) {
        return total->check.budget.exhausted && !total->check.budget.system_refused;
    }
    struct operation trial;
    begin_operation_on(total, &trial);
    struct writer output = writer_in(&trial.kept);
    (void)!write_converted(total, &trial.context, sum->target, &output, &(struct converted){0});
    const bool passes = !operation_end(&trial) && !trial.budget.system_refused;
    operation_release(&trial);
    return passes;
}
