#include "lib/families/sample/functions.h"

#include "codecs/digest/name_hash.h"
#include "codecs/sample/content.h"
#include "codecs/sample/spelling.h"

struct lister {
    struct context *context;
    struct sample_content content;
    bool has_contexts;
    uint64_t *guids;     /* by name */
    struct bytes *names; /* printable, and terminated past their size */
    uint64_t *paths;     /* by depth: a key for the chain of inlinees that leads to the open body */
    size_t next_row;

    /* For all functions, each of which has a stretch of them. */
    uint64_t *counters;
    uint64_t *keys;
    struct profcheck_place *places;
    struct profcheck_call *calls;
};

static uint64_t extend_key(uint64_t key, uint64_t guid, struct sample_location location)
{
    return scatter_widely(scatter_widely(guid, key),
                          (uint64_t)location.line << 32 | location.discriminator);
}

static const char *name_at(const struct lister *lister, size_t name)
{
    return (const char *)lister->names[name].data;
}

static struct listed_function begin_function(const struct lister *lister,
                                             const struct content_body *body)
{
    struct listed_function function = {
        .shown = {.name = name_at(lister, body->name),
                  .guid = lister->guids[body->name],
                  .hash = body->checksum,
                  .hotness = body->total,
                  .counters = lister->counters,
                  .places = lister->places,
                  .calls = lister->calls},
        .keys = lister->keys,
        .ran = body->total > 0 || body->head > 0,
    };
    for (size_t i = 0; i < body->context.count; i++) {
        const struct sample_frame *frame = &body->context.items[i];
        function.id = extend_key(function.id, lister->guids[frame->name], frame->location);
    }
    if (lister->has_contexts) {
        struct writer spelling = writer_in(lister->context->kept);
        spell_context(&spelling, body->context, lister->names);
        write_u8(&spelling, 0);
        function.shown.name = writer_failed(&spelling) ? "" : (const char *)spelling.data;
    }
    return function;
}

static void add_rows(struct lister *lister, const struct content_body *body,
                     struct listed_function *function)
{
    const struct sample_content *content = &lister->content;
    for (; lister->next_row < content->rows.count &&
           content->rows.items[lister->next_row].body == body->position;
         lister->next_row++) {
        const struct content_row *row = &content->rows.items[lister->next_row];
        const struct profcheck_place place = {row->location.line, row->location.discriminator,
                                              body->depth > 0 ? name_at(lister, body->name) : NULL};
        if (row->kind == SAMPLE_LINE) {
            *lister->counters++ = row->count;
            *lister->keys++ = extend_key(lister->paths[body->depth], 0, row->location);
            *lister->places++ = place;
            function->shown.counter_count++;
            add_saturating(&function->shown.total, row->count);
            function->ran |= row->count > 0;
        } else if (row->kind == SAMPLE_CALL) {
            *lister->calls++ =
                (struct profcheck_call){place, name_at(lister, row->name), row->count};
            function->shown.call_count++;
        }
    }
}

static bool make_room(struct lister *lister)
{
    struct context *context = lister->context;
    const struct sample_content *content = &lister->content;
    size_t rows[SAMPLE_KIND_COUNT] = {0};
    for (size_t i = 0; i < content->rows.count; i++) {
        rows[content->rows.items[i].kind]++;
    }
    lister->counters = arena_alloc(context->kept, rows[SAMPLE_LINE], sizeof *lister->counters);
    lister->keys = arena_alloc(context->kept, rows[SAMPLE_LINE], sizeof *lister->keys);
    lister->places = arena_alloc(context->kept, rows[SAMPLE_LINE], sizeof *lister->places);
    lister->calls = arena_alloc(context->kept, rows[SAMPLE_CALL], sizeof *lister->calls);
    lister->guids = arena_alloc(context->arena, content->names.count, sizeof *lister->guids);
    lister->names = arena_alloc(context->arena, content->names.count, sizeof *lister->names);
    lister->paths = arena_alloc(context->arena, content->bodies.count, sizeof *lister->paths);
    return lister->counters && lister->keys && lister->places && lister->calls && lister->guids &&
           lister->names && lister->paths;
}

static const char *unit_of(unsigned flags)
{
    if (flags & SAMPLE_CONTEXTS) {
        return flags & SAMPLE_PROBES ? "samples of probes by calling context"
                                     : "samples of lines by calling context";
    }
    return flags & SAMPLE_PROBES ? "samples of probes" : "samples of lines";
}

void list_sample_functions(struct context *context, void *erased, struct binary_names *names,
                           struct function_list *list)
{
    const struct sample_model *model = erased;
    struct lister lister = {.context = context,
                            .has_contexts = (model->flags & SAMPLE_CONTEXTS) != 0};
    if (!sample_content_of(context, model, &lister.content) || !make_room(&lister)) {
        return;
    }
    for (size_t i = 0; i < lister.content.names.count; i++) {
        const struct bytes name = lister.content.names.items[i];
        lister.guids[i] = model->tables.hashed ? sample_stored_hash(name) : name_hash(name);
        lister.names[i] =
            bytes_of_string(model->tables.hashed ? printable_guid(names, lister.guids[i])
                                                 : printable_name(context->kept, name));
    }
    list->unit = unit_of(model->flags);
    list->are_samples = true;
    list->has_hashed_names = model->tables.hashed;
    for (size_t i = 0; i < lister.content.bodies.count; i++) {
        const struct content_body *body = &lister.content.bodies.items[i];
        if (body->depth > 0) {
            lister.paths[body->depth] =
                extend_key(lister.paths[body->depth - 1], lister.guids[body->name], body->location);
        } else if (!LIST_PUSH(context->kept, &list->functions, begin_function(&lister, body))) {
            return;
        }
        add_rows(&lister, body, &list->functions.items[list->functions.count - 1]);
    }
}
