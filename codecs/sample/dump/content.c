#include "codecs/base/sorting.h"
#include "codecs/sample/dump/dump.h"

void add_sample_names(struct node *parent, const char *key, const struct bytes *names, size_t count,
                      bool hashed)
{
    struct node *list = add_array(parent, key);
    for (size_t i = 0; i < count; i++) {
        if (hashed) {
            add_number(list, NULL, sample_stored_hash(names[i]));
        } else {
            add_name(list, NULL, names[i]);
        }
    }
}

void add_tuple(struct arena *arena, struct node *parent, const uint64_t *numbers, size_t count)
{
    const uint64_t *kept = arena_copy(arena, numbers, count, sizeof *numbers);
    if (kept) {
        add_numbers(parent, NULL, kept, count);
    }
}

void add_sample_frames(struct arena *arena, struct node *parent, const char *key,
                       struct sample_frames frames)
{
    struct node *list = add_array(parent, key);
    for (size_t i = 0; i < frames.count; i++) {
        const struct sample_frame *frame = &frames.items[i];
        const uint64_t tuple[] = {frame->name, frame->location.line, frame->location.discriminator};
        add_tuple(arena, list, tuple, COUNT_OF(tuple));
    }
}

static void add_row(struct arena *arena, struct node *list, const struct content_row *row)
{
    const uint64_t tuple[] = {row->location.line, row->location.discriminator, row->count,
                              row->name};
    add_tuple(arena, list, tuple, row->kind == SAMPLE_LINE ? 3 : 4);
}

/* Takes the body's rows, which start at `*next_row`. */
static void add_samples(struct arena *arena, const struct sample_content *content,
                        const struct content_body *body, size_t *next_row, struct node *map)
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
    struct node *lists[SAMPLE_KIND_COUNT] = {0};
    for (; *next_row < content->rows.count; ++*next_row) {
        const struct content_row *row = &content->rows.items[*next_row];
        if (row->body != body->position) {
            break;
        }
        if (!lists[row->kind]) {
            lists[row->kind] = add_array(map, keys[row->kind]);
        }
        add_row(arena, lists[row->kind], row);
    }
}

static void add_functions(struct arena *arena, const struct sample_model *model,
                          const struct sample_content *content, struct node *functions)
{
    struct node *function = NULL;
    struct node *inlinees = NULL;
    size_t next_row = 0;
    for (size_t i = 0; i < content->bodies.count; i++) {
        const struct content_body *body = &content->bodies.items[i];
        struct node *map = NULL;
        if (body->depth == 0) {
            map = function = add_map(functions, NULL);
            inlinees = NULL;
            add_number(map, "name", body->name);
            if (model->flags & SAMPLE_CONTEXTS) {
                add_sample_frames(arena, map, "context", body->context);
            }
            add_number(map, "head", body->head);
        } else {
            inlinees = inlinees ? inlinees : add_array(function, "inlinees");
            map = add_map(inlinees, NULL);
            add_number(map, "depth", body->depth);
            add_number(map, "line", body->location.line);
            add_number(map, "discriminator", body->location.discriminator);
            add_number(map, "name", body->name);
        }
        add_samples(arena, content, body, &next_row, map);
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
    add_set(add_array(parent, "symbols"), add_name, symbols, count, positions);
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
    add_functions(arena, model, content, add_array(parent, "functions"));
    add_symbols(arena, model, parent);
}
