/* Builds the model from a dump. It suits no encoder until it is laid out. */
#include "codecs/sample/builder.h"
#include "codecs/sample/dump/dump.h"
#include "codecs/sample/ext/ext.h"
#include "codecs/sample/transform/fit.h"

#include <stdlib.h>

struct loader {
    struct context *context;
    struct sample_model *model;
    struct sample_sink sink;
    LIST(uint64_t) lines; /* the locations of the current body's, sorted */
};

/* The fields that functions and inlinees both have come first. */
enum { NAME, TOTAL, CHECKSUM, ATTRIBUTES, LINES, CALLS, VTABLES, OWN_FIELDS };

#define BODY_KEYS "name", "total", "?checksum", "?attributes", "?lines", "?calls", "?vtables"

static void emit(const struct loader *loader, struct sample_item item)
{
    if (!dump_failed(loader->context)) {
        loader->sink.take(loader->sink.state, &item);
    }
}

static size_t load_name(const struct loader *loader, struct dump_value value)
{
    return dump_index(value, loader->model->tables.names.count);
}

static struct sample_location load_location(const struct dump_value part[static 2],
                                            uint32_t last_line)
{
    struct sample_location location = {.line = (uint32_t)dump_number(part[0], last_line)};
    location.discriminator = (uint32_t)dump_number(part[1], UINT32_MAX);
    return location;
}

static uint64_t key_of(struct sample_location location)
{
    return (uint64_t)location.line << 32 | location.discriminator;
}

static bool has_line(const struct loader *loader, struct sample_location location)
{
    const uint64_t key = key_of(location);
    return loader->lines.count > 0 &&
           bsearch(&key, loader->lines.items, loader->lines.count, sizeof key, compare_numbers);
}

static void load_rows(struct loader *loader, struct dump_value value, enum sample_kind kind,
                      size_t depth)
{
    struct dump_value row;
    struct dump_value part[4];
    for (struct dump_items list = dump_items_of(value);
         dump_next(&list, &row) && dump_tuple(row, kind == SAMPLE_LINE ? 3 : 4, part);) {
        struct sample_item item = {
            .kind = kind, .depth = depth, .location = load_location(part, SAMPLE_MAX_LINE)};
        item.value = dump_number(part[2], UINT64_MAX);
        if (kind == SAMPLE_LINE) {
            (void)LIST_PUSH(loader->context->arena, &loader->lines, key_of(item.location));
        } else {
            item.name.index = load_name(loader, part[3]);
        }
        if (kind == SAMPLE_CALL && !has_line(loader, item.location)) {
            dump_refuse(row, "a call at one of the \"lines\"");
        } else if (kind == SAMPLE_VTABLE) {
            emit(loader, (struct sample_item){.kind = SAMPLE_VTABLE_SITE, .depth = depth});
        }
        emit(loader, item);
    }
}

static void load_body(struct loader *loader, struct sample_item body,
                      const struct dump_value *field)
{
    body.value = dump_number(field[TOTAL], UINT64_MAX);
    emit(loader, body);
    loader->lines.count = 0;
    load_rows(loader, field[LINES], SAMPLE_LINE, body.depth);
    LIST_SORT(&loader->lines, compare_numbers);
    load_rows(loader, field[CALLS], SAMPLE_CALL, body.depth);
    load_rows(loader, field[VTABLES], SAMPLE_VTABLE, body.depth);

    struct sample_item item = {.kind = SAMPLE_CHECKSUM, .depth = body.depth};
    item.value = dump_number(field[CHECKSUM], UINT64_MAX);
    if (item.value != 0) {
        loader->model->flags |= body.depth == 0 ? SAMPLE_PROBES : 0;
        emit(loader, item);
    }
    item.kind = SAMPLE_ATTRIBUTES;
    item.value = dump_number(field[ATTRIBUTES], UINT32_MAX);
    if (item.value != 0) {
        emit(loader, item);
    }
}

static void load_inlinees(struct loader *loader, struct dump_value value)
{
    enum { LINE = OWN_FIELDS, DEPTH = LINE + 2 };
    static const char *const keys[] = {BODY_KEYS, "line", "?discriminator", "depth"};
    struct dump_value field[COUNT_OF(keys)];
    struct sample_item body = {.kind = SAMPLE_INLINEE};
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value);
         dump_next_at(&list, 1, &item) && DUMP_FIELDS(item, keys, field);) {
        body.depth = (size_t)dump_number(field[DEPTH], body.depth + 1);
        if (body.depth == 0) {
            dump_refuse(field[DEPTH], "at least 1");
        }
        may_nest(loader->context, body.depth);
        body.location = load_location(&field[LINE], UINT32_MAX);
        body.name.index = load_name(loader, field[NAME]);
        load_body(loader, body, field);
    }
}

/* Gives its index in the table. A function that states none has only its own frame. */
static size_t load_context(const struct loader *loader, struct dump_value value, size_t name)
{
    struct arena *arena = loader->context->arena;
    LIST(struct sample_frame) frames = {0};
    struct dump_value item;
    struct dump_value part[3];
    for (struct dump_items list = dump_items_of(value);
         dump_next(&list, &item) && dump_tuple(item, 3, part);) {
        struct sample_frame frame = {.name = load_name(loader, part[0])};
        frame.location = load_location(&part[1], UINT32_MAX);
        may_nest(loader->context, frames.count);
        (void)LIST_PUSH(arena, &frames, frame);
    }
    if (frames.count == 0) {
        (void)LIST_PUSH(arena, &frames, (struct sample_frame){.name = name});
    } else if (frames.items[frames.count - 1].name != name) {
        dump_refuse(value, "one that ends in the function's own name");
    }
    struct sample_tables *tables = &loader->model->tables;
    (void)LIST_PUSH(arena, &tables->contexts, (struct sample_frames){frames.items, frames.count});
    return tables->contexts.count - 1;
}

static void load_function(struct loader *loader, struct dump_value value)
{
    enum { HEAD = OWN_FIELDS, CONTEXT, INLINEES };
    static const char *const keys[] = {BODY_KEYS, "?head", "?context", "?inlinees"};
    struct dump_value field[COUNT_OF(keys)];
    DUMP_FIELDS(value, keys, field);
    struct sample_item body = {.kind = SAMPLE_FUNCTION,
                               .name.index = load_name(loader, field[NAME])};
    body.head = dump_number(field[HEAD], UINT64_MAX);
    if (loader->model->flags & SAMPLE_CONTEXTS) {
        body.name.index = load_context(loader, field[CONTEXT], body.name.index);
    } else {
        dump_refuse(field[CONTEXT], "none without the flag \"contexts\"");
    }
    load_body(loader, body, field);
    load_inlinees(loader, field[INLINEES]);
}

static unsigned load_flags(struct dump_value value)
{
    unsigned flags = 0;
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value); dump_next(&list, &item);) {
        const struct bytes name = dump_string(item);
        unsigned bit = 0;
        while (bit < SAMPLE_FLAG_COUNT &&
               !bytes_equal(name, bytes_of_string(sample_flag_names[bit]))) {
            bit++;
        }
        if (bit == SAMPLE_FLAG_COUNT) {
            dump_refuse(item, "the name of a flag, such as \"probes\"");
        }
        flags |= 1U << bit;
    }
    return flags;
}

static void load_tables(struct dump_value names, struct dump_value symbols,
                        struct sample_model *model)
{
    struct arena *arena = names.context->arena;
    struct sample_tables *tables = &model->tables;
    tables->hashed = (model->flags & SAMPLE_HASHED_NAMES) != 0;
    tables->key_form = model->flags & SAMPLE_CONTEXTS ? KEY_IS_CONTEXT_INDEX : KEY_IS_NAME;
    struct dump_value item;
    for (struct dump_items list = dump_items_of(names); dump_next(&list, &item);) {
        const struct bytes name = tables->hashed
                                      ? sample_store_hash(arena, dump_number(item, UINT64_MAX))
                                      : dump_string(item);
        (void)LIST_PUSH(arena, &tables->names, name);
    }
    for (struct dump_items list = dump_items_of(symbols); dump_next(&list, &item);) {
        const struct bytes symbol = dump_string(item);
        if (bytes_contain(symbol, 0)) {
            dump_refuse(item, "no zero byte in it");
        }
        (void)LIST_PUSH(arena, &model->ext.symbols, symbol);
    }
}

static release_set releases_before(const struct feature *feature)
{
    return ALL_RELEASES & ~feature->readers;
}

/* Of a layout only what its writer chose. Gives the releases of ExtBinary's older forms. */
static release_set load_choices(struct dump_value layout, struct sample_model *model)
{
    const bool has_contexts = (model->flags & SAMPLE_CONTEXTS) != 0;
    release_set releases = ALL_RELEASES;
    struct dump_value section;
    for (struct dump_items list = dump_items_of(dump_field(layout, "sections"));
         dump_next(&list, &section);) {
        const uint64_t type = dump_number(dump_field(section, "type"), UINT64_MAX);
        const uint64_t flags = dump_number(dump_field(section, "flags"), UINT64_MAX);
        const struct dump_value has_inlinees = dump_field(section, "has_inlinees");
        note_sample_choices(model, type, flags);
        if (type == EXT_SUMMARY && has_contexts) {
            releases = releases_before(flags & EXT_SUMMARY_CONTEXTS ? &sample_context_table
                                                                    : &sample_context_flag);
        } else if (type == EXT_NAMES && ext_name_form(flags) == NAMES_AS_NUMBERS &&
                   !(model->flags & ~(unsigned)(SAMPLE_HASHED_NAMES | SAMPLE_PARTIAL))) {
            releases = releases_before(&sample_fixed_length_hashes);
        } else if (type == EXT_CONTEXTS) {
            releases = ALL_RELEASES;
        } else if (!has_contexts && dump_has(has_inlinees) && !dump_bool(has_inlinees)) {
            releases = releases_before(&sample_nested_metadata);
        }
    }
    return releases;
}

release_set sample_load_dump(struct dump_parts dump, struct sample_model *model)
{
    enum { FLAGS = 1, NAMES, FUNCTIONS, SYMBOLS };
    static const char *const keys[] = {"family", "?flags", "?names", "?functions", "?symbols"};
    struct dump_value field[COUNT_OF(keys)];
    DUMP_FIELDS(dump.content, keys, field);
    /* As in text, all repeats add up. */
    *model = (struct sample_model){.origin = FROM_TEXT, .flags = load_flags(field[FLAGS])};
    load_tables(field[NAMES], field[SYMBOLS], model);

    struct builder builder;
    struct loader loader = {.context = dump.content.context, .model = model};
    loader.sink = sink_into(loader.context, model, &model->profiles, &builder);
    struct dump_value item;
    for (struct dump_items list = dump_items_of(field[FUNCTIONS]); dump_next_at(&list, 0, &item);) {
        load_function(&loader, item);
    }
    return load_choices(dump.layout, model);
}
