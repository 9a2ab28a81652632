/* Dumps, conversions and coverage reports. */
#include "lib/api/result.h"
#include "lib/api/sized.h"
#include "lib/convert/convert.h"
#include "lib/coverage/lcov.h"

static struct writer begin_writing(profcheck_result *result)
{
    /* The last output is charged to the budget that is about to be replaced. */
    arena_clear(&result->output);
    restart_operation(result, &result->writing);
    result->converted = (struct converted){0};
    return begin_output(result, &result->writing.budget);
}

static bool end_writing(profcheck_result *result, bool written, const struct writer *writer,
                        struct profcheck_output *output)
{
    const bool done = operation_end(&result->writing) && written;
    *output =
        done ? (struct profcheck_output){writer->data, writer->size} : (struct profcheck_output){0};
    return done;
}

bool profcheck_dump(profcheck_result *result, enum profcheck_encoding encoding,
                    struct profcheck_output *output)
{
    struct writer writer = begin_writing(result);
    const bool written = write_dump(&result->checked, &result->writing.context, encoding, &writer);
    return end_writing(result, written, &writer, output);
}

bool profcheck_dump_to(profcheck_result *result, enum profcheck_encoding encoding,
                       const struct profcheck_sink *sink)
{
    struct writer buffer = begin_writing(result);
    const bool sent =
        send_dump(&result->checked, &result->writing.context, encoding, &buffer, sink);
    return operation_end(&result->writing) && sent;
}

/* A sum is held against its binaries only when it is written. */
static bool prepare_if_sum(profcheck_result *result)
{
    struct checked *checked = &result->checked;
    const bool is_sum = checked->source && checked->source->shows_output;
    if (is_sum && checked->match.candidates.count == 0) {
        add_candidates_of_options(checked);
    }
    if (is_sum && checked->check.budget.exhausted) {
        budget_exhaust_like(&result->writing.budget, &checked->check.budget);
    }
    return is_sum;
}

bool profcheck_convert(profcheck_result *result, const struct profcheck_target *target,
                       struct profcheck_output *output)
{
    struct writer writer = begin_writing(result);
    struct context *context = &result->writing.context;
    struct converted converted = {0};
    struct profcheck_target known;
    const bool is_understood = import_sized(&known, sizeof known, target);
    if (!is_understood) {
        report_unknown_field(context, "profcheck_target", target->struct_size);
    }
    bool written =
        is_understood && write_converted(&result->checked, context, &known, &writer, &converted);
    if (written && converted.format && prepare_if_sum(result)) {
        result->outlook = outlook_of_output(&result->checked, context, writer_bytes(&writer));
        written = context->findings.verdict == PROFCHECK_VALID;
    }
    const bool done = end_writing(result, written, &writer, output);
    result->converted = done ? converted : (struct converted){0};
    return done;
}

bool profcheck_lcov(profcheck_result *sum, const struct profcheck_lcov_options *options,
                    struct profcheck_output *output)
{
    struct writer writer = begin_writing(sum);
    struct context *context = &sum->writing.context;
    struct profcheck_lcov_options known;
    const bool is_understood = import_sized(&known, sizeof known, options);
    if (!is_understood) {
        report_unknown_field(context, "profcheck_lcov_options", options->struct_size);
    }
    prepare_if_sum(sum);
    operation_rescale(&sum->writing, &sum->checked.settings, size_of_operands(&sum->checked));
    const bool written = is_understood && write_coverage_report(&sum->checked, context, &known,
                                                                &writer, &sum->coverage_totals);
    const bool done = end_writing(sum, written, &writer, output);
    sum->converted = (struct converted){.format = done ? &lcov_format : NULL, .size = output->size};
    return done;
}

bool profcheck_target_at(const profcheck_result *result, size_t index,
                         struct profcheck_target *target)
{
    const struct origin *origin = &result->checked.origin;
    struct profcheck_target known;
    if (!import_sized(&known, sizeof known, target) || !origin->format ||
        !target_at(origin, index, &known)) {
        return false;
    }
    export_sized(&known, sizeof known, target);
    return true;
}
