#include "lib/families/sample/shapes.h"

#include "codecs/digest/name_hash.h"
#include "codecs/sample/content.h"

/* Extends the digest of the way to a body by one step. */
static uint64_t step(uint64_t way, uint64_t name, struct sample_location location)
{
    const uint64_t words[] = {way, name, location.line, location.discriminator};
    return keyed_hash(1, (struct bytes){(const uint8_t *)words, sizeof words});
}

void list_sample_shapes(struct context *context, const struct format *format,
                        const struct facts *checked)
{
    struct sample_model model;
    struct sample_content content;
    if (!(checked->flags & SAMPLE_PROBES) || !format->family->load(context, format, &model) ||
        !sample_content_of(context, &model, &content)) {
        return;
    }
    uint64_t *names = arena_alloc(context->arena, content.names.count, sizeof *names);
    uint64_t *ways = arena_alloc(context->arena, content.bodies.count, sizeof *ways); /* by depth */
    for (size_t i = 0; names && i < content.names.count; i++) {
        names[i] = name_hash(content.names.items[i]);
    }
    for (size_t i = 0; names && ways && i < content.bodies.count; i++) {
        const struct content_body *body = &content.bodies.items[i];
        uint64_t way =
            body->depth > 0 ? step(ways[body->depth - 1], names[body->name], body->location) : 0;
        for (size_t n = 0; body->depth == 0 && n < body->context.count; n++) {
            way = step(way, names[body->context.items[n].name], body->context.items[n].location);
        }
        ways[body->depth] = way;
        const struct function_shape shape = {.name_hash = names[body->name],
                                             .hash = way,
                                             .counters = (uint32_t)body->checksum,
                                             .bitmap_size = (uint32_t)(body->checksum >> 32)};
        (void)(body->checksum != 0 && LIST_PUSH(context->kept, &context->facts.shapes, shape));
    }
}

static uint64_t checksum_of(const struct function_shape *shape)
{
    return (uint64_t)shape->bitmap_size << 32 | shape->counters;
}

void report_sample_shape(struct context *context, const void *model,
                         const struct function_shape *own, const struct function_shape *usual)
{
    struct sample_content content;
    if (!sample_content_of(context, model, &content)) {
        return;
    }
    const bool has_names = !((const struct sample_model *)model)->tables.hashed;
    struct quoted name = {"a function"};
    for (size_t i = 0; has_names && i < content.names.count; i++) {
        name = name_hash(content.names.items[i]) == own->name_hash ? quote(content.names.items[i])
                                                                   : name;
    }
    report(context, RULE_MERGE_SHAPE, 0,
           "%s has the probe checksum %" PRIu64 " here, but %" PRIu64 " in the majority", name.text,
           checksum_of(own), checksum_of(usual));
}
