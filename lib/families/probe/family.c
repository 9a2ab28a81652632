/* Pseudo probes, which are a part of a binary. */
#include "codecs/probe/content.h"
#include "lib/families/registry.h"
#include "validators/probe/validate.h"

static bool is_in(const struct object_file *file)
{
    for (size_t i = 0; i < file->objects.count; i++) {
        if (has_probe_sections(&file->objects.items[i])) {
            return true;
        }
    }
    return false;
}

static const void *validate(struct context *context, const struct object_file *file)
{
    return probe_validate(context, file, false);
}

static const void *validate_for_matching(struct context *context, const struct object_file *file)
{
    return probe_validate(context, file, true);
}

static bool load(struct context *context, const void *part, void *model)
{
    const struct probe_indexes *indexes = part;
    bool loaded = true;
    for (size_t i = 0; loaded && i < indexes->count; i++) {
        loaded = probe_load(context, &indexes->items[i].sections, model);
    }
    return loaded;
}

static bool dump(struct context *context, const struct format *format, const void *model,
                 struct node *content_node, struct node *layout)
{
    (void)format;
    struct probe_content *content = arena_alloc(context->arena, 1, sizeof *content);
    if (!content || !probe_content_of(context->arena, model, content)) {
        return false;
    }
    probe_dump_content(content, content_node);
    probe_dump_layout(model, layout);
    return true;
}

/* Only the sections, so that the fuzzers can compare them with the binary's. */
static void encode(struct context *context, const struct format *format, const void *model,
                   struct writer *writer)
{
    (void)context;
    (void)format;
    probe_encode(model, writer);
}

static bool refuse_target(struct context *context, const char *name)
{
    (void)name;
    report(context, RULE_CONVERT_TARGET, 0,
           "binaries are not rewritten; dump their probes instead");
    return true;
}

static const struct format probe_format = {
    .name = PROBE_FORMAT_NAME,
    .family = &probe_family,
    .part = &(const struct binary_part_ops){is_in, validate, validate_for_matching, load, true},
};

const struct family probe_family = {
    .name = "probe",
    .title = "pseudo-probe",
    .formats = {&probe_format},
    .model_size = sizeof(struct probe_model),
    .dump = {.why_not_loaded = "probes are part of a binary, which cannot be made from their dump",
             .write = dump},
    .convert = {.encode = encode, .refuse_target = refuse_target},
};
