#include "lib/convert/substitute.h"

#include "lib/convert/convert.h"

static struct checked *check_made(const struct checked *source, struct context *context,
                                  const struct writer *made, bool is_salvaged)
{
    struct checked *substitute = arena_alloc(context->kept, 1, sizeof *substitute);
    if (!substitute) {
        return NULL;
    }
    check_substitute(source, writer_bytes(made), is_salvaged, substitute);
    if (substitute->check.budget.exhausted) {
        budget_exhaust_like(context->budget, &substitute->check.budget);
    } else if (!is_well_formed(substitute)) {
        report_damaged_rest(context, substitute);
    } else if (is_salvaged || !is_valid(substitute)) {
        repeat_findings(context, &check_of(substitute)->findings);
    }
    return substitute;
}

static struct checked *salvaged(const struct checked *file, struct context *context)
{
    struct writer whole = writer_in(context->kept);
    return write_salvaged(file, context, &whole) ? check_made(file, context, &whole, true) : NULL;
}

static struct checked *written(const struct checked *held, struct context *context)
{
    struct writer file = writer_in(context->kept);
    return write_converted(held, context, &(struct profcheck_target){0}, &file,
                           &(struct converted){0})
               ? check_made(held, context, &file, false)
               : NULL;
}

static struct checked *completed(const struct checked *file, struct context *context)
{
    const struct profcheck_target target = {
        .format = "instr-indexed", .lossy = true, .from_binaries = true};
    struct writer complete = writer_in(context->kept);
    return expect_binary(file, context) &&
                   write_converted(file, context, &target, &complete, &(struct converted){0})
               ? check_made(file, context, &complete, false)
               : NULL;
}

const struct checked *make_substitutes(const struct checked *file, struct context *context,
                                       bool salvage, struct substitutes *substitutes)
{
    if (!file->format && file->source && check_of(file)->findings.verdict == PROFCHECK_VALID) {
        file = substitutes->written = written(file, context);
    } else if (salvage && needs_salvage(file)) {
        file = substitutes->salvaged = salvaged(file, context);
    }
    if (file && is_valid(file) && needs_binary(file)) {
        file = substitutes->completed = completed(file, context);
    }
    return file && is_valid(file) ? file : NULL;
}

void substitutes_release(struct substitutes *substitutes)
{
    struct checked *const all[] = {substitutes->completed, substitutes->salvaged,
                                   substitutes->written};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i]) {
            checked_release(all[i]);
        }
    }
    *substitutes = (struct substitutes){0};
}
