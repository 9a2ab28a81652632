/* Checks a binary: its container, and then each part that a family knows. */
#include "lib/check/steps.h"
#include "lib/detect/foreign.h"

/* The formats that are parts of binaries, in the registry's order. NULL past the last. */
static const struct format *part_format_at(size_t index)
{
    const struct format *format = NULL;
    for (size_t i = 0; (format = format_at(i)) != NULL; i++) {
        if (format->part && index-- == 0) {
            break;
        }
    }
    return format;
}

/* NULL, with a finding or an exhausted budget, if the container is damaged. */
static const struct object *open_object(struct checked *checked, const struct container *container)
{
    struct context *context = &checked->check.context;
    struct object *object = arena_alloc(context->kept, 1, sizeof *object);
    /* Until the parts are known, the file counts as of the first kind. */
    adopt_format(checked, part_format_at(0));
    return object && object_open(context, container, object) ? object : NULL;
}

void check_parts(struct checked *checked, const struct container *container)
{
    struct context *context = &checked->check.context;
    const struct object *object = open_object(checked, container);
    if (!object) {
        return;
    }
    adopt_format(checked, NULL);
    const struct format *format = NULL;
    for (size_t i = 0; (format = part_format_at(i)) != NULL; i++) {
        if (!format->part->is_in(object)) {
            continue;
        }
        const bool is_first = !checked->format;
        if (is_first) {
            adopt_format(checked, format);
        }
        const void *part = format->part->validate(context, object);
        checked->part = is_first ? part : checked->part;
    }
    if (!checked->format) {
        now_at_whole_file(context);
        report(context, RULE_PROBE_NONE, 0,
               "the file is an %s binary, and none of its %zu sections holds probes",
               container->name, object->section_count);
    }
}

/* NULL, with a finding or an exhausted budget, unless the input starts as a binary. */
static const struct container *container_of(struct context *context)
{
    struct bytes start;
    if (!take_start(context, &start)) {
        return NULL;
    }
    const struct container *container = detect_container(start);
    if (!container && !report_foreign_file(context, start)) {
        report(context, RULE_ELF_HEADER, 0, "the file is not ELF: it lacks the magic");
    }
    return container;
}

void check_binary_file(struct checked *checked)
{
    const struct container *container = container_of(&checked->check.context);
    if (container) {
        check_parts(checked, container);
    }
    finish_check(checked);
}

/* The check of a part is an operation of its own. Only if the part is sound do its warnings and
 * its description become the binary's. */
static void open_part(struct checked *checked, const struct object *object,
                      const struct format *format, struct binary *binary)
{
    struct context *context = &checked->check.context;
    struct operation *check = arena_alloc(context->kept, 1, sizeof *check);
    if (!check || !LIST_PUSH(context->kept, &checked->part_checks, check)) {
        return;
    }
    operation_begin(check, &checked->settings, &checked->input);
    check->context.format = facts_of(format);
    check->context.description.wanted = context->description.wanted;
    const void *index = format->part->validate_for_matching(&check->context, object);
    operation_end(check);
    if (check->budget.system_refused) {
        budget_allocation_failed(context->budget);
    }
    const struct profcheck_finding *fault = first_error(&check->context.findings);
    (void)LIST_PUSH(context->kept, &binary->parts,
                    (struct binary_part){format->name, fault ? NULL : index, fault});
    if (!fault) {
        adopt_findings(context, &check->context.findings);
    }
    if (!fault && format == checked->format) {
        checked->part = index;
        context->compatibility = check->context.compatibility;
        context->description = check->context.description;
    }
}

void open_for_matching(struct checked *checked)
{
    struct context *context = &checked->check.context;
    const struct container *container = container_of(context);
    const struct object *object = container ? open_object(checked, container) : NULL;
    struct binary *binary = arena_alloc(context->kept, 1, sizeof *binary);
    if (!object || !binary || !object_read_identity(context, object, &binary->identity)) {
        return;
    }
    const struct format *format = NULL;
    for (size_t i = 0; (format = part_format_at(i)) != NULL; i++) {
        open_part(checked, object, format, binary);
    }
    checked->binary = binary;
    checked->origin =
        (struct origin){.format = checked->format, .readers = context->compatibility.readers};
}
