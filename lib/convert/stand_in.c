#include "lib/convert/stand_in.h"

#include "lib/convert/convert.h"

static struct checked *check_made(const struct checked *source, struct context *context,
                                  const struct writer *made, bool is_salvaged)
{
    struct checked *stand_in = arena_alloc(context->kept, 1, sizeof *stand_in);
    if (!stand_in) {
        return NULL;
    }
    check_stand_in(source, writer_bytes(made), is_salvaged, stand_in);
    if (stand_in->check.budget.exhausted) {
        budget_exhaust_like(context->budget, &stand_in->check.budget);
    } else if (!is_well_formed(stand_in)) {
        report_damaged_rest(context, stand_in);
    } else if (is_salvaged || !is_valid(stand_in)) {
        repeat_findings(context, &check_of(stand_in)->findings);
    }
    return stand_in;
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

const struct checked *make_stand_ins(const struct checked *file, struct context *context,
                                     bool salvage, struct stand_ins *stand_ins)
{
    if (!file->format && file->source && check_of(file)->findings.verdict == PROFCHECK_VALID) {
        file = stand_ins->written = written(file, context);
    } else if (salvage && needs_salvage(file)) {
        file = stand_ins->salvaged = salvaged(file, context);
    }
    if (file && is_valid(file) && needs_binary(file)) {
        file = stand_ins->completed = completed(file, context);
    }
    return file && is_valid(file) ? file : NULL;
}

void stand_ins_release(struct stand_ins *stand_ins)
{
    struct checked *const all[] = {stand_ins->completed, stand_ins->salvaged, stand_ins->written};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i]) {
            checked_release(all[i]);
        }
    }
    *stand_ins = (struct stand_ins){0};
}
