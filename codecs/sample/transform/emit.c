/* From a content back to items. */
#include "codecs/sample/builder.h"
#include "codecs/sample/transform/fit.h"

struct open_body {
    const struct content_body *body;
    size_t first_vtable; /* its rows from here */
    size_t end;
};

struct emitter {
    const struct sample_content *content;
    const unsigned *flags;
    struct sample_sink sink;
    LIST(struct open_body) open;
};

static bool is_same_location(struct sample_location a, struct sample_location b)
{
    return a.line == b.line && a.discriminator == b.discriminator;
}

static void emit(const struct emitter *emitter, struct sample_item item)
{
    emitter->sink.take(emitter->sink.state, &item);
}

static void emit_row(const struct emitter *emitter, const struct content_row *row, size_t depth)
{
    emit(emitter, (struct sample_item){.kind = row->kind,
                                       .depth = depth,
                                       .location = row->location,
                                       .name.index = row->name,
                                       .value = row->count});
}

/* Each line with its calls. Gives the row after the last of them. */
static size_t emit_lines(const struct emitter *emitter, size_t first, size_t end, size_t depth)
{
    const struct content_row *rows = emitter->content->rows.items;
    size_t call = first;
    while (call < end && rows[call].kind == SAMPLE_LINE) {
        call++;
    }
    for (size_t line = first, lines_end = call; line < lines_end; line++) {
        emit_row(emitter, &rows[line], depth);
        for (; call < end && rows[call].kind == SAMPLE_CALL &&
               is_same_location(rows[call].location, rows[line].location);
             call++) {
            emit_row(emitter, &rows[call], depth);
        }
    }
    return call;
}

static void emit_metadata(const struct emitter *emitter, const struct content_body *body)
{
    struct sample_item item = {.depth = body->depth};
    if (body->checksum != 0 || (body->depth == 0 && (*emitter->flags & SAMPLE_PROBES))) {
        item.kind = SAMPLE_CHECKSUM;
        item.value = body->checksum;
        emit(emitter, item);
    }
    if (body->attributes != 0) {
        item.kind = SAMPLE_ATTRIBUTES;
        item.value = body->attributes;
        emit(emitter, item);
    }
}

/* Vtables and metadata follow a body's inlinees. */
static void close_bodies(struct emitter *emitter, size_t kept)
{
    const struct content_row *rows = emitter->content->rows.items;
    while (emitter->open.count > kept) {
        const struct open_body open = emitter->open.items[--emitter->open.count];
        for (size_t i = open.first_vtable; i < open.end; i++) {
            if (i == open.first_vtable ||
                !is_same_location(rows[i].location, rows[i - 1].location)) {
                emit(emitter, (struct sample_item){.kind = SAMPLE_VTABLE_SITE,
                                                   .depth = open.body->depth,
                                                   .location = rows[i].location});
            }
            emit_row(emitter, &rows[i], open.body->depth);
        }
        if (emitter->flags) {
            emit_metadata(emitter, open.body);
        }
    }
}

struct sample_item item_of_body(const struct sample_content *content, const size_t *keys,
                                size_t index)
{
    const struct content_body *body = &content->bodies.items[index];
    return (struct sample_item){.kind = body->depth == 0 ? SAMPLE_FUNCTION : SAMPLE_INLINEE,
                                .depth = body->depth,
                                .location = body->location,
                                .name.index = keys && body->depth == 0 ? keys[index] : body->name,
                                .value = body->total,
                                .head = body->head};
}

void emit_content(struct context *context, const struct sample_content *content, const size_t *keys,
                  const unsigned *flags, struct sample_sink sink)
{
    struct emitter emitter = {.content = content, .flags = flags, .sink = sink};
    for (size_t i = 0, row = 0; i < content->bodies.count; i++) {
        struct open_body open = {.body = &content->bodies.items[i], .end = row};
        while (open.end < content->rows.count &&
               content->rows.items[open.end].body == open.body->position) {
            open.end++;
        }
        close_bodies(&emitter, open.body->depth);
        emit(&emitter, item_of_body(content, keys, i));
        open.first_vtable = emit_lines(&emitter, row, open.end, open.body->depth);
        (void)LIST_PUSH(context->arena, &emitter.open, open);
        row = open.end;
    }
    close_bodies(&emitter, 0);
}

bool flatten_contexts(struct context *context, const struct sample_content *content,
                      struct sample_content *flat)
{
    /* As in text, all repeats add up. */
    const unsigned flags = 0;
    struct sample_model model = {
        .origin = FROM_TEXT,
        .tables.names = {.items = content->names.items, .count = content->names.count}};
    struct builder builder;
    emit_content(context, content, NULL, &flags,
                 sink_into(context, &model, &model.profiles, &builder));
    return !context->budget->exhausted && sample_content_of(context, &model, flat);
}
