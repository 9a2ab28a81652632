/* What an exact re-encoding needs besides the content. */
#include "codecs/instr/dump/dump.h"

/* A name that the content has is given by its index there. */
static void add_symbol(struct node *array, const struct symbol_table *table,
                       const size_t *positions, size_t index)
{
    const struct hashed_name *symbol = &table->symbols.items[index];
    const size_t first = symbols_find(table, symbol->hash);
    const bool same = bytes_equal(table->symbols.items[first].name, symbol->name);
    const size_t position = positions[same ? first : index];
    if (position != NO_INDEX) {
        add_number(array, NULL, position);
    } else {
        add_name(array, NULL, symbol->name);
    }
}

struct chunk_source {
    const stored_chunks *chunks;
    const struct symbol_table *table;
    const size_t *positions;
};

static void produce_chunk_names(struct node *array, const void *erased, size_t index)
{
    const struct chunk_source *source = erased;
    const struct stored_chunk *chunk = &source->chunks->items[index];
    for (size_t n = 0; n < chunk->count; n++) {
        add_symbol(array, source->table, source->positions, chunk->first + n);
    }
}

static void produce_chunks(struct node *array, const void *erased, size_t count)
{
    const struct chunk_source *source = erased;
    for (size_t i = 0; i < count; i++) {
        struct node *map = add_map(array, NULL);
        add_bool(map, "compressed", source->chunks->items[i].compressed);
        add_number(map, "zeros_after", source->chunks->items[i].zeros_after);
        add_stream(map, "names", produce_chunk_names, source, i);
    }
}

static void add_chunks(struct node *parent, const char *key, const stored_chunks *chunks,
                       const struct symbol_table *table, const size_t *positions)
{
    const struct chunk_source source = {chunks, table, positions};
    add_stream(parent, key, produce_chunks, arena_copy(table->arena, &source, 1, sizeof source),
               chunks->count);
}

static void add_binary_id_order(struct node *map, const struct content_order *order,
                                struct index_range ids)
{
    struct node *array = add_array(map, "binary_ids");
    for (size_t i = 0; i < ids.count; i++) {
        add_number(array, NULL, order->binary_id[ids.first + i]);
    }
}

/* Whether writing the content's values in the content's order gives the file's. */
static bool follows_from_content(const struct value_sites *sites, const uint64_t *addresses)
{
    for (size_t site = 0, next = 0; site < sites->site_count; site++) {
        for (size_t n = 0; n < sites->site_sizes[site]; n++, next++) {
            const struct value *value = &sites->values[next];
            if ((addresses && addresses[next] != value->value) ||
                (n > 0 && compare_values(value - 1, value) > 0)) {
                return false;
            }
        }
    }
    return true;
}

static const uint64_t *addresses_of(const struct instr_model *model, size_t index, size_t kind)
{
    const struct raw_layout *raw = &model->layout.raw;
    return raw->records.count > 0 ? raw->records.items[index].addresses[kind] : NULL;
}

static void produce_pairs(struct node *array, const void *source, size_t index_and_kind)
{
    const struct instr_model *model = source;
    const size_t index = index_and_kind / VALUE_KIND_COUNT;
    const size_t kind = index_and_kind % VALUE_KIND_COUNT;
    const struct value_sites *sites =
        &extras_of(&model->content.functions.items[index])->values[kind];
    const uint64_t *addresses = addresses_of(model, index, kind);
    for (size_t i = 0; i < sites->value_count; i++) {
        const uint64_t pair[] = {addresses ? addresses[i] : sites->values[i].value,
                                 sites->values[i].count};
        add_tuple(array, NULL, pair, COUNT_OF(pair));
    }
}

static struct node *add_record(struct node *records, const struct content_order *order,
                               size_t index)
{
    const struct instr_model *model = order->model;
    struct node *map = add_map(records, NULL);
    add_number(map, "function", order->function[index]);
    for (size_t kind = 0; map && kind < VALUE_KIND_COUNT; kind++) {
        if (!follows_from_content(&extras_of(&model->content.functions.items[index])->values[kind],
                                  addresses_of(model, index, kind))) {
            add_stream(map, value_kind_keys[kind], produce_pairs, model,
                       index * VALUE_KIND_COUNT + kind);
        }
    }
    return map;
}

static void produce_records(struct node *array, const void *order, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_record(array, order, i);
    }
}

static void add_raw_fields(struct node *map, const struct raw_field *fields, size_t count,
                           const uint64_t *values)
{
    for (size_t i = 0; i < count; i++) {
        if (fields[i].layout_key && values[i] != 0) {
            add_number(map, fields[i].layout_key, values[i]);
        }
    }
}

static void produce_raw_vtables(struct node *array, const void *source, size_t count)
{
    const struct raw_vtable *vtables = source;
    for (size_t i = 0; i < count; i++) {
        struct node *map = add_map(array, NULL);
        add_number(map, "name_hash", vtables[i].name_hash);
        add_number(map, "address", vtables[i].address);
        add_number(map, "size", vtables[i].size);
    }
}

static void produce_raw_records(struct node *array, const void *source, size_t profile)
{
    const struct content_order *order = source;
    const struct raw_layout *raw = &order->model->layout.raw;
    const struct index_range functions = raw->profiles.items[profile].functions;
    for (size_t index = functions.first; index < functions.first + functions.count; index++) {
        const struct raw_record_layout *stored = &raw->records.items[index];
        struct node *record = add_record(array, order, index);
        add_raw_fields(record, raw_record_fields, RECORD_FIELD_COUNT, stored->field);
        if (stored->timestamp != 0) {
            add_number(record, "timestamp", stored->timestamp);
        }
    }
}

static void add_unclaimed(struct node *map, const struct raw_geometry *geometry,
                          const struct raw_profile_layout *profile)
{
    struct node *unclaimed = add_map(map, "unclaimed");
    for (enum raw_section section = 0; section < RAW_SECTION_COUNT; section++) {
        const struct bytes bytes = profile->unclaimed[section];
        /* No other field gives the size of the bare names. */
        const bool gives_size = section == RAW_NAMES && geometry->has_name_pointers;
        if (gives_size || !reader_is_zeros(reader_over(bytes, 0))) {
            add_blob(unclaimed, raw_sections[section].key, bytes);
        }
    }
}

static void add_raw_profile(struct node *map, const struct instr_model *model,
                            const struct content_order *order, size_t index)
{
    const struct raw_profile_layout *profile = &model->layout.raw.profiles.items[index];
    add_raw_fields(add_map(map, "header"), raw_header_fields, HEADER_FIELD_COUNT, profile->header);
    add_binary_id_order(map, order, profile->binary_ids);
    add_stream(map, "records", produce_raw_records, order, index);
    add_chunks(map, "name_chunks", &profile->name_chunks, &model->content.names, order->name);
    add_stream(map, "vtables", produce_raw_vtables, profile->vtables, profile->vtable_count);
    add_chunks(map, "vtable_name_chunks", &profile->vtable_name_chunks,
               &model->content.vtable_names, order->vtable_name);
    add_unclaimed(map, &model->layout.raw.geometry, profile);
    if (profile->detached != NO_INDEX) {
        add_number(map, "correlated", profile->detached);
    }
    add_number(map, "zeros_after", profile->zeros_after);
}

void instr_raw_dump_layout(const struct instr_model *model, const struct content_order *order,
                           struct node *layout)
{
    add_number(layout, "pointer_size", model->layout.raw.geometry.pointer_size);
    add_bool(layout, "big_endian", model->layout.raw.geometry.big_endian);
    struct node *profiles = add_array(layout, "profiles");
    for (size_t i = 0; i < model->layout.raw.profiles.count; i++) {
        add_raw_profile(add_map(profiles, NULL), model, order, i);
    }
}

void indexed_dump_layout(const struct instr_model *model, const struct content_order *order,
                         struct node *layout)
{
    const struct indexed_layout *indexed = &model->layout.indexed;
    add_number(layout, "max_entry_count", indexed->max_entry_count);
    struct node *summaries = add_array(layout, "summaries");
    for (size_t i = 0; i < indexed->summary_count; i++) {
        const struct stored_summary *summary = &indexed->summaries[i];
        struct node *map = add_map(summaries, NULL);
        add_numbers(map, "fields", summary->fields.items, summary->fields.count);
        struct node *entries = add_array(map, "entries");
        for (size_t at = 0; at < summary->entries.count; at += SUMMARY_ENTRY_WORDS) {
            add_numbers(entries, NULL, &summary->entries.items[at], SUMMARY_ENTRY_WORDS);
        }
    }
    add_number(layout, "bucket_count", indexed->bucket_count);
    add_stream(layout, "records", produce_records, order, model->content.functions.count);
    add_binary_id_order(layout, order, (struct index_range){0, model->content.binary_ids.count});
    add_chunks(layout, "vtable_name_chunks", &indexed->vtable_name_chunks,
               &model->content.vtable_names, order->vtable_name);
}

void instr_text_dump_layout(const struct instr_model *model, const struct content_order *order,
                            struct node *layout)
{
    add_stream(layout, "records", produce_records, order, model->content.functions.count);
    add_bool(layout, "blank_unknown_targets", model->layout.text.blank_unknown_targets);

    /* Targets and traced functions that have no record, each at its first mention. */
    struct node *others = add_array(layout, "other_names");
    const struct symbol_table *table = &model->content.names;
    bool *covered = arena_alloc(model->content.arena, table->symbols.count, sizeof *covered);
    for (size_t i = 0; covered && i < model->content.functions.count; i++) {
        covered[symbols_find(
            table, name_of(&model->content, &model->content.functions.items[i])->hash)] = true;
    }
    for (size_t i = 0; covered && i < table->symbols.count; i++) {
        if (!covered[i] && symbols_find(table, table->symbols.items[i].hash) == i) {
            add_name(others, NULL, table->symbols.items[i].name);
        }
    }
}
