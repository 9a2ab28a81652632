#include "lib/families/sample/shapes.h"

#include "codecs/digest/name_hash.h"
#include "codecs/sample/content.h"

/* Extends the digest of the way to a body by one step. */
static uint64_t step(uint64_t way, uint64_t name, struct sample_location location)
{
    const uint64_t words[] = {way, name, location.line, location.discriminator};
    return keyed_hash(1, (struct bytes){(const uint8_t *)words, sizeof words});
}

/* One for each body. NULL when the budget is exhausted. */
static struct function_shape *shapes_of_bodies(struct context *context,
                                               const struct sample_model *model, size_t *count)
{
    struct sample_content content;
    if (!sample_content_of(context, model, &content)) {
        return NULL;
    }
    *count = content.bodies.count;
    uint64_t *names = arena_alloc(context->arena, content.names.count, sizeof *names);
    uint64_t *ways = arena_alloc(context->arena, *count, sizeof *ways); /* by depth */
    struct function_shape *shapes = arena_alloc(context->arena, *count, sizeof *shapes);
    if (!names || !ways || !shapes) {
        return NULL;
    }
    for (size_t i = 0; i < content.names.count; i++) {
        names[i] = name_hash(content.names.items[i]);
    }
    for (size_t i = 0; i < *count; i++) {
        const struct content_body *body = &content.bodies.items[i];
        uint64_t way =
            body->depth > 0 ? step(ways[body->depth - 1], names[body->name], body->location) : 0;
        for (size_t n = 0; body->depth == 0 && n < body->context.count; n++) {
            way = step(way, names[body->context.items[n].name], body->context.items[n].location);
        }
        ways[body->depth] = way;
        shapes[i] = (struct function_shape){.name_hash = names[body->name],
                                            .hash = way,
                                            .counters = (uint32_t)body->checksum,
                                            .bitmap_size = (uint32_t)(body->checksum >> 32)};
    }
    return shapes;
}

static uint64_t checksum_of(const struct function_shape *shape)
{
    return (uint64_t)shape->bitmap_size << 32 | shape->counters;
}

void list_sample_shapes(struct context *context, const struct format *format,
                        const struct facts *checked)
{
    struct sample_model model;
    if (!(checked->flags & SAMPLE_PROBES) || !format->family->load(context, format, &model)) {
        return;
    }
    size_t count = 0;
    const struct function_shape *shapes = shapes_of_bodies(context, &model, &count);
    for (size_t i = 0; shapes && i < count; i++) {
        (void)(checksum_of(&shapes[i]) != 0 &&
               LIST_PUSH(context->kept, &context->facts.shapes, shapes[i]));
    }
}

const bool *outvoted_bodies(struct context *context, const struct sample_model *model,
                            const struct summing *summing)
{
    size_t count = 0;
    const struct function_shape *shapes =
        summing->outvoted ? shapes_of_bodies(context, model, &count) : NULL;
    bool *outvoted = shapes ? arena_alloc(context->arena, count, sizeof *outvoted) : NULL;
    for (size_t i = 0; outvoted && i < count; i++) {
        outvoted[i] = is_outvoted(summing, shapes[i].name_hash, shapes[i].hash);
    }
    return outvoted;
}

void report_sample_shape(struct context *context, const void *model,
                         const struct function_shape *own, const struct function_shape *usual)
{
    struct sample_content content;
    if (!sample_content_of(context, model, &content)) {
        return;
    }
    const bool has_names = !((const struct sample_model *)model)->tables.hashed;
    struct marked_name name = {"a function"};
    for (size_t i = 0; has_names && i < content.names.count; i++) {
        name = name_hash(content.names.items[i]) == own->name_hash
                   ? mark_name(content.names.items[i])
                   : name;
    }
    report(context, RULE_MERGE_SHAPE, 0,
           "%s has the probe checksum %" PRIu64 " here, but %" PRIu64 " in the majority", name.text,
           checksum_of(own), checksum_of(usual));
}
