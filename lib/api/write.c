/* Dumps and conversions. */
#include "lib/api/result.h"
#include "lib/api/sized.h"
#include "lib/convert/convert.h"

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
    const bool written =
        is_understood && write_converted(&result->checked, context, &known, &writer, &converted);
    const bool done = end_writing(result, written, &writer, output);
    result->converted = done ? converted : (struct converted){0};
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
