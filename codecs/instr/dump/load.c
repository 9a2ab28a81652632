/* Builds the model from a dump. */
#include "codecs/instr/dump/dump.h"

static void load_flags(struct dump_value value, struct instr_model *model)
{
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value); dump_next(&list, &item);) {
        const struct bytes name = dump_string(item);
        uint64_t bit = 0;
        for (size_t i = 0; i < INSTR_FLAG_COUNT; i++) {
            bit |= bytes_equal(name, bytes_of_string(instr_flags[i].name)) ? instr_flags[i].bit : 0;
        }
        if ((bit & ~(FLAG_DEBUG_INFO | FLAG_MEMPROF)) == 0) {
            dump_refuse(item, "the name of a flag, such as \"ir\"");
        }
        model->content.flags |= bit;
    }
}

static struct bytes load_filled_string(struct dump_value value)
{
    const struct bytes string = dump_string(value);
    if (string.size == 0) {
        dump_refuse(value, "at least one byte");
    }
    return string;
}

static struct numbers load_counters(struct dump_value value, uint64_t max)
{
    const struct numbers counters = dump_numbers(value, max);
    if (counters.count == 0) {
        dump_refuse(value, "at least one counter");
    }
    return counters;
}

static void load_names(struct dump_value value, struct symbol_table *table)
{
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value); dump_next(&list, &item);) {
        symbols_add(value.context, table, load_filled_string(item));
    }
}

static struct value_sites load_sites(struct dump_value value, struct arena *arena)
{
    LIST(uint8_t) sizes = {0};
    LIST(struct value) values = {0};
    struct dump_value site;
    for (struct dump_items sites = dump_items_of(value); dump_next(&sites, &site);) {
        struct dump_items pairs = dump_items_of(site);
        struct dump_value pair[2];
        for (struct dump_value item; dump_next(&pairs, &item) && dump_tuple(item, 2, pair);) {
            struct value entry = {.value = dump_number(pair[0], UINT64_MAX)};
            entry.count = dump_number(pair[1], UINT64_MAX);
            (void)LIST_PUSH(arena, &values, entry);
        }
        if (pairs.taken > MAX_VALUES_PER_SITE) {
            dump_refuse(site, "at most 255 values at a site");
        }
        (void)LIST_PUSH(arena, &sizes, (uint8_t)pairs.taken);
    }
    return (struct value_sites){sizes.items, sizes.count, values.items, values.count};
}

static void load_function(struct dump_value value, struct instr_model *model)
{
    enum { NAME, HASH, COUNTERS, BITMAP, UNIFORMITY, UNIFORM_COUNTERS, WAVE_SIZE, SITES };
    static const char *const keys[] = {"name",       "hash",          "counters",
                                       "?bitmap",    "?uniformity",   "?uniform_counters",
                                       "?wave_size", "?call_targets", "?memory_sizes",
                                       "?vtables"};
    struct dump_value field[COUNT_OF(keys)];
    DUMP_FIELDS(value, keys, field);
    struct instr_function function = {
        .name = dump_index(field[NAME], model->content.names.symbols.count)};
    function.hash = dump_number(field[HASH], UINT64_MAX);
    function.counters = load_counters(field[COUNTERS], UINT64_MAX);
    function.bitmap = dump_string(field[BITMAP]);
    struct function_extras extras = {.uniformity = dump_string(field[UNIFORMITY])};
    extras.uniform_counters = dump_numbers(field[UNIFORM_COUNTERS], UINT64_MAX);
    extras.wave_size = (uint16_t)dump_number(field[WAVE_SIZE], UINT16_MAX);
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        extras.values[kind] = load_sites(field[SITES + kind], model->content.arena);
    }
    append_function(&model->content, function, &extras);
}

static void load_trace(struct dump_value value, struct instr_model *model)
{
    static const char *const keys[] = {"weight", "name_hashes"};
    struct dump_value field[COUNT_OF(keys)];
    DUMP_FIELDS(value, keys, field);
    struct instr_trace trace = {.weight = dump_number(field[0], UINT64_MAX)};
    trace.name_hashes = dump_numbers(field[1], UINT64_MAX);
    (void)LIST_PUSH(model->content.arena, &model->content.traces, trace);
    if (model->content.traces.count > model->content.trace_stream_size) {
        dump_refuse(value, "no more traces than \"trace_stream_size\"");
    }
}

static void load_detached(struct dump_value value, struct instr_model *model)
{
    static const char *const keys[] = {"slots", "?bitmap"};
    struct dump_value field[COUNT_OF(keys)];
    DUMP_FIELDS(value, keys, field);
    struct detached_data data = {
        .slots = load_counters(field[0],
                               model->content.flags & FLAG_BYTE_COVERAGE ? UINT8_MAX : UINT64_MAX)};
    data.bitmap = dump_string(field[1]);
    (void)LIST_PUSH(model->content.arena, &model->content.detached, data);
}

static void load_binary_id(struct dump_value value, struct instr_model *model)
{
    const struct bytes id = load_filled_string(value);
    (void)LIST_PUSH(model->content.arena, &model->content.binary_ids, id);
}

static void load_each(struct dump_value value, struct instr_model *model,
                      void (*load)(struct dump_value, struct instr_model *))
{
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value); dump_next_at(&list, 0, &item);) {
        load(item, model);
    }
}

static void load_raw_choices(struct dump_value profile, struct instr_model *model)
{
    const struct dump_value word = dump_field(dump_field(profile, "header"), "version_word");
    model->layout.from_debug_info |= (dump_number(word, UINT64_MAX) & FLAG_DEBUG_INFO) != 0;
    struct dump_value chunk;
    for (struct dump_items list = dump_items_of(dump_field(profile, "name_chunks"));
         dump_next(&list, &chunk);) {
        model->layout.compressed |= dump_bool(dump_field(chunk, "compressed"));
    }
}

/* Of a layout only what its writer chose, and the names that text needs. The rest would be stale
 * once the content is edited. */
static void load_choices(struct dump_value layout, struct instr_model *model)
{
    model->layout.raw.geometry.pointer_size =
        (uint8_t)dump_number(dump_field(layout, "pointer_size"), 8);
    model->layout.raw.geometry.big_endian = dump_bool(dump_field(layout, "big_endian"));
    load_each(dump_field(layout, "profiles"), model, load_raw_choices);
    struct dump_value item;
    for (struct dump_items list = dump_items_of(dump_field(layout, "other_names"));
         dump_next(&list, &item);) {
        symbols_add(layout.context, &model->content.names, dump_string(item));
    }
}

struct dump_value instr_load_dump(struct dump_parts dump, struct instr_model *model)
{
    enum { FLAGS = 1, NAMES, FUNCTIONS, IDS, VTABLE_NAMES, STREAM, TRACES, CORRELATED, MEMPROF };
    static const char *const keys[] = {"family",
                                       "?flags",
                                       "?names",
                                       "?functions",
                                       "?binary_ids",
                                       "?vtable_names",
                                       "?trace_stream_size",
                                       "?traces",
                                       "?correlated",
                                       "?memprof"};
    struct dump_value field[COUNT_OF(keys)];
    DUMP_FIELDS(dump.content, keys, field);
    load_flags(field[FLAGS], model);
    load_names(field[NAMES], &model->content.names);
    load_names(field[VTABLE_NAMES], &model->content.vtable_names);
    model->content.trace_stream_size = dump_number(field[STREAM], UINT64_MAX);
    load_each(field[FUNCTIONS], model, load_function);
    load_each(field[IDS], model, load_binary_id);
    load_each(field[TRACES], model, load_trace);
    load_each(field[CORRELATED], model, load_detached);
    load_choices(dump.layout, model);
    return field[MEMPROF];
}
