/* Checks a binary: its container, and then each part that a family knows. */
#include "lib/check/debug_reader.h"
#include "lib/check/steps.h"
#include "lib/detect/foreign.h"
#include "validators/match/blank.h"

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

/* Gives the input the format of its first part, if it has any. NULL, with a finding or an exhausted
 * budget, if the container is damaged. */
static const struct object_file *open_file(struct checked *checked,
                                           const struct container *container)
{
    struct context *context = &checked->check.context;
    struct object_file *file = arena_alloc(context->kept, 1, sizeof *file);
    checked->container = container;
    if (!file || !object_file_open(context, container, file)) {
        return NULL;
    }
    const struct format *format = NULL;
    for (size_t i = 0; (format = part_format_at(i)) != NULL && !format->part->is_in(file); i++) {
    }
    adopt_format(checked, format);
    return file;
}

/* The version, readers and description are those of the first part alone. */
static void check_later_part(struct context *context, const struct object_file *file,
                             const struct format *format)
{
    struct context later = context_fork(context);
    later.format = outline_of(format);
    format->part->validate(&later, file);
    adopt_findings(context, &later.findings);
}

/* Lists each slice of a universal file before the sections that are in it. */
static void describe_slices(struct context *context, const struct object_file *file)
{
    for (size_t i = 0; i < file->slices.count; i++) {
        const struct object_slice *slice = &file->slices.items[i];
        describe_trait(context, "universal");
        describe_section(context, slice->architecture, slice->start, slice->start + slice->size);
    }
    sort_sections(context);
}

void check_parts(struct checked *checked, const struct container *container)
{
    struct context *context = &checked->check.context;
    const struct object_file *file = open_file(checked, container);
    if (!file) {
        return;
    }
    const struct format *format = NULL;
    for (size_t i = 0; (format = part_format_at(i)) != NULL; i++) {
        if (format == checked->format) {
            checked->held = format->part->validate(context, file);
        } else if (format->part->is_in(file)) {
            check_later_part(context, file, format);
        }
    }
    describe_slices(context, file);
    if (!checked->format) {
        now_at_whole_file(context);
        report(context, file->has_other_members ? RULE_OTHER_CONTAINER : RULE_PROBE_NONE, 0,
               file->has_other_members
                   ? "the file is %s with members, such as bitcode, that are no object files"
                   : "the file is %s, and holds no coverage mapping, instrumentation or probes",
               container->title);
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
        report(context, RULE_OBJECT_UNRECOGNIZED, 0,
               "the file is not ELF, Mach-O, COFF, WebAssembly or an archive");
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
static void open_part(struct checked *checked, const struct format *format, struct binary *binary)
{
    struct context *context = &checked->check.context;
    struct operation *check = arena_alloc(context->kept, 1, sizeof *check);
    if (!check || !LIST_PUSH(context->kept, &checked->part_checks, check)) {
        return;
    }
    operation_begin(check, &checked->settings, &checked->input);
    check->context.format = outline_of(format);
    check->context.description.wanted = context->description.wanted;
    const void *index = format->part->validate_for_matching(&check->context, binary->file);
    describe_slices(&check->context, binary->file);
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
        checked->held = format->part->keeps_all_for_matching ? index : NULL;
        context->compatibility = check->context.compatibility;
        context->facts = check->context.facts;
        context->description = check->context.description;
    }
}

void open_for_matching(struct checked *checked)
{
    struct context *context = &checked->check.context;
    checked->settings.options.expect = 0; /* that is about the profiles */
    const struct container *container = container_of(context);
    const struct object_file *file = container ? open_file(checked, container) : NULL;
    if (!file) {
        return;
    }
    struct binary *binary = arena_alloc(context->kept, 1, sizeof *binary);
    /* One more, so that even an empty archive has a first. */
    struct object_identity *identities =
        arena_alloc(context->kept, (uint64_t)file->objects.count + 1, sizeof *identities);
    bool sound = binary && identities;
    for (size_t i = 0; sound && i < file->objects.count; i++) {
        sound = object_take_identity(context, &file->objects.items[i], &identities[i]);
    }
    if (!sound) {
        return;
    }
    *binary = (struct binary){.file = file, .identities = identities};
    const struct format *format = NULL;
    for (size_t i = 0; (format = part_format_at(i)) != NULL; i++) {
        if (format->part->is_in(file)) {
            open_part(checked, format, binary);
        }
    }
    binary->continuous = continuous_mode_in(binary);
    open_debug_reader(checked, binary);
    checked->binary = binary;
    checked->token = cache_token_new();
    if (!checked->token) {
        budget_allocation_failed(context->budget);
    }
    checked->origin = (struct origin){.format = checked->format,
                                      .version = context->compatibility.version,
                                      .readers = context->compatibility.readers};
}
