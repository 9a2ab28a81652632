#include "codecs/base/sorting.h"
#include "codecs/sample/dump/dump.h"

static void produce_hashes(struct node *array, const void *source, size_t count)
{
    const struct bytes *names = source;
    for (size_t i = 0; i < count; i++) {
        add_number(array, NULL, sample_stored_hash(names[i]));
    }
}

void add_sample_names(struct node *parent, const char *key, const struct bytes *names, size_t count,
                      bool hashed)
{
    if (hashed) {
        add_stream(parent, key, produce_hashes, names, count);
    } else {
        add_names(parent, key, names, count);
    }
}

static void produce_frames(struct node *array, const void *source, size_t count)
{
    const struct sample_frame *frames = source;
    for (size_t i = 0; i < count; i++) {
        const struct sample_location location = frames[i].location;
        const uint64_t tuple[] = {frames[i].name, location.line, location.discriminator};
        add_tuple(array, NULL, tuple, COUNT_OF(tuple));
    }
}

void add_sample_frames(struct node *parent, const char *key, struct sample_frames frames)
{
    add_stream(parent, key, produce_frames, frames.items, frames.count);
}

static void produce_rows(struct node *array, const void *source, size_t count)
{
    const struct content_row *rows = source;
    for (const struct content_row *row = rows; row < rows + count; row++) {
        const uint64_t tuple[] = {row->location.line, row->location.discriminator, row->count,
                                  row->name};
        add_tuple(array, NULL, tuple, row->kind == SAMPLE_LINE ? 3 : 4);
    }
}

static void add_samples(struct node *map, const struct sample_content *content,
                        const struct content_body *body)
{
    static const char *const keys[SAMPLE_KIND_COUNT] = {
        [SAMPLE_LINE] = "lines", [SAMPLE_CALL] = "calls", [SAMPLE_VTABLE] = "vtables"};

    add_number(map, "total", body->total);
    if (body->checksum != 0) {
        add_number(map, "checksum", body->checksum);
    }
    if (body->attributes != 0) {
        add_number(map, "attributes", body->attributes);
    }
    const struct content_row *rows = content->rows.items;
    const size_t last = content->first_rows[body->position + 1];
    for (size_t start = content->first_rows[body->position], end = start; map && start < last;
         start = end) {
        while (end < last && rows[end].kind == rows[start].kind) {
            end++;
        }
        add_stream(map, keys[rows[start].kind], produce_rows, &rows[start], end - start);
    }
}

static bool is_inlinee(const struct sample_content *content, size_t index)
{
    return index < content->bodies.count && content->bodies.items[index].depth > 0;
}

static void produce_inlinees(struct node *array, const void *source, size_t first)
{
    const struct sample_content *content = source;
    for (size_t i = first; is_inlinee(content, i); i++) {
        const struct content_body *body = &content->bodies.items[i];
        struct node *map = add_map(array, NULL);
        add_number(map, "depth", body->depth);
        add_number(map, "line", body->location.line);
        add_number(map, "discriminator", body->location.discriminator);
        add_number(map, "name", body->name);
        add_samples(map, content, body);
    }
}

static void produce_functions(struct node *array, const void *source, size_t flags)
{
    const struct sample_content *content = source;
    for (size_t i = 0; i < content->bodies.count; i++) {
        const struct content_body *body = &content->bodies.items[i];
        if (body->depth > 0) {
            continue;
        }
        struct node *map = add_map(array, NULL);
        add_number(map, "name", body->name);
        if (flags & SAMPLE_CONTEXTS) {
            add_sample_frames(map, "context", body->context);
        }
        add_number(map, "head", body->head);
        add_samples(map, content, body);
        if (is_inlinee(content, i + 1)) {
            add_stream(map, "inlinees", produce_inlinees, content, i + 1);
        }
    }
}

static void add_symbols(struct arena *arena, const struct sample_model *model, struct node *parent)
{
    const size_t count = model->ext.symbols.count;
    struct placed_bytes *symbols = arena_alloc(arena, count, sizeof *symbols);
    size_t *positions = arena_alloc(arena, count, sizeof *positions);
    if (!symbols || !positions || count == 0) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        symbols[i] = (struct placed_bytes){model->ext.symbols.items[i], i};
    }
    add_name_set(parent, "symbols", symbols, count, positions);
}

void sample_dump_content(struct arena *arena, const struct sample_model *model,
                         const struct sample_content *content, struct node *parent)
{
    add_text(parent, "family", "sample");
    struct node *flags = add_array(parent, "flags");
    for (unsigned bit = 0; bit < SAMPLE_FLAG_COUNT; bit++) {
        if (model->flags >> bit & 1) {
            add_text(flags, NULL, sample_flag_names[bit]);
        }
    }
    add_sample_names(parent, "names", content->names.items, content->names.count,
                     model->tables.hashed);
    add_stream(parent, "functions", produce_functions, content, model->flags);
    add_symbols(arena, model, parent);
}
