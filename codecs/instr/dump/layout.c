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

static void add_chunks(struct node *parent, const char *key, const stored_chunks *chunks,
                       const struct symbol_table *table, const size_t *positions)
{
    struct node *array = add_array(parent, key);
    for (size_t i = 0; i < chunks->count; i++) {
        const struct stored_chunk *chunk = &chunks->items[i];
        struct node *map = add_map(array, NULL);
        add_bool(map, "compressed", chunk->compressed);
        add_number(map, "zeros_after", chunk->zeros_after);
        struct node *names = add_array(map, "names");
        for (size_t n = 0; n < chunk->count; n++) {
            add_symbol(names, table, positions, chunk->first + n);
        }
    }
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

static struct node *add_record(struct node *records, const struct instr_model *model,
                               const struct content_order *order, size_t index)
{
    struct node *map = add_map(records, NULL);
    add_number(map, "function", order->function[index]);
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        const struct value_sites *sites = &model->content.functions.items[index].values[kind];
        const uint64_t *addresses = model->layout.raw.records.count > 0
                                        ? model->layout.raw.records.items[index].addresses[kind]
                                        : NULL;
        struct node *pairs =
            follows_from_content(sites, addresses) ? NULL : add_array(map, value_kind_keys[kind]);
        for (size_t i = 0; pairs && i < sites->value_count; i++) {
            struct node *pair = add_array(pairs, NULL);
            add_number(pair, NULL, addresses ? addresses[i] : sites->values[i].value);
            add_number(pair, NULL, sites->values[i].count);
        }
    }
    return map;
}

static void add_all_records(struct node *layout, const struct instr_model *model,
                            const struct content_order *order)
{
    struct node *records = add_array(layout, "records");
    for (size_t i = 0; i < model->content.functions.count; i++) {
        add_record(records, model, order, i);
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

static void add_raw_vtables(struct node *map, const struct raw_profile_layout *profile)
{
    struct node *array = add_array(map, "vtables");
    for (size_t i = 0; i < profile->vtable_count; i++) {
        struct node *vtable = add_map(array, NULL);
        add_number(vtable, "name_hash", profile->vtables[i].name_hash);
        add_number(vtable, "address", profile->vtables[i].address);
        add_number(vtable, "size", profile->vtables[i].size);
    }
}

static void add_unclaimed(struct node *map, const struct raw_shape *shape,
                          const struct raw_profile_layout *profile)
{
    struct node *unclaimed = add_map(map, "unclaimed");
    for (enum raw_section section = 0; section < RAW_SECTION_COUNT; section++) {
        const struct bytes bytes = profile->unclaimed[section];
        /* No other field gives the size of the bare names. */
        const bool gives_size = section == RAW_NAMES && shape->has_name_pointers;
        if (gives_size || !reader_is_zeros(reader_over(bytes, 0))) {
            add_blob(unclaimed, raw_sections[section].key, bytes);
        }
    }
}

static void add_raw_profile(struct node *map, const struct instr_model *model,
                            const struct content_order *order,
                            const struct raw_profile_layout *profile)
{
    add_raw_fields(add_map(map, "header"), raw_header_fields, HEADER_FIELD_COUNT, profile->header);
    add_binary_id_order(map, order, profile->binary_ids);
    struct node *records = add_array(map, "records");
    for (size_t i = 0; i < profile->functions.count; i++) {
        const size_t index = profile->functions.first + i;
        const struct raw_record_layout *stored = &model->layout.raw.records.items[index];
        struct node *record = add_record(records, model, order, index);
        add_raw_fields(record, raw_record_fields, RECORD_FIELD_COUNT, stored->field);
        if (stored->timestamp != 0) {
            add_number(record, "timestamp", stored->timestamp);
        }
    }
    add_chunks(map, "name_chunks", &profile->name_chunks, &model->content.names, order->name);
    add_raw_vtables(map, profile);
    add_chunks(map, "vtable_name_chunks", &profile->vtable_name_chunks,
               &model->content.vtable_names, order->vtable_name);
    add_unclaimed(map, &model->layout.raw.shape, profile);
    if (profile->detached != NO_INDEX) {
        add_number(map, "correlated", profile->detached);
    }
    add_number(map, "zeros_after", profile->zeros_after);
}

void instr_raw_dump_layout(const struct instr_model *model, const struct content_order *order,
                           struct node *layout)
{
    add_number(layout, "pointer_size", model->layout.raw.shape.pointer_size);
    add_bool(layout, "big_endian", model->layout.raw.shape.big_endian);
    struct node *profiles = add_array(layout, "profiles");
    for (size_t i = 0; i < model->layout.raw.profiles.count; i++) {
        add_raw_profile(add_map(profiles, NULL), model, order,
                        &model->layout.raw.profiles.items[i]);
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
    add_all_records(layout, model, order);
    add_binary_id_order(layout, order, (struct index_range){0, model->content.binary_ids.count});
    add_chunks(layout, "vtable_name_chunks", &indexed->vtable_name_chunks,
               &model->content.vtable_names, order->vtable_name);
}

void instr_text_dump_layout(const struct instr_model *model, const struct content_order *order,
                            struct node *layout)
{
    add_all_records(layout, model, order);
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
