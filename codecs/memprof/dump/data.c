/* The data-access profile in a fixed order. */
#include "codecs/base/sorting.h"
#include "codecs/memprof/dump/dump.h"

/* The strings in use get slots: each file by its index, then each record's symbol, then each cold
 * symbol. `positions` is by slot. */
static size_t *add_strings(const struct memprof_content *content, struct node *map)
{
    const struct data_access *data = &content->data;
    const size_t slots = data->strings.count + data->records.count + data->cold_symbols.count;
    struct placed_bytes *strings = arena_alloc(content->arena, slots, sizeof *strings);
    size_t *positions = arena_alloc(content->arena, slots, sizeof *positions);
    bool *is_listed = arena_alloc(content->arena, data->strings.count, sizeof *is_listed);
    if (!strings || !positions || !is_listed) {
        return NULL;
    }
    size_t count = 0;
    for (size_t i = 0; i < data->records.count; i++) {
        const struct data_record *record = &data->records.items[i];
        if (!record->is_literal) {
            strings[count++] = (struct placed_bytes){record->symbol, data->strings.count + i};
        }
        for (size_t n = 0; n < record->locations.count; n++) {
            const size_t file = record->locations.items[n].file;
            if (!is_listed[file]) {
                is_listed[file] = true;
                strings[count++] = (struct placed_bytes){data->strings.items[file], file};
            }
        }
    }
    for (size_t i = 0; i < data->cold_symbols.count; i++) {
        strings[count++] = (struct placed_bytes){data->cold_symbols.items[i],
                                                 data->strings.count + data->records.count + i};
    }
    add_name_set(map, "strings", strings, count, positions);
    return positions;
}

static void add_record(struct node *map, const struct data_record *record, uint64_t key,
                       const size_t *positions)
{
    add_number(map, record->is_literal ? "hash" : "symbol", key);
    add_number(map, "count", record->access_count);
    struct node *locations = add_array(map, "locations");
    for (size_t i = 0; i < record->locations.count; i++) {
        struct node *pair = add_array(locations, NULL);
        add_number(pair, NULL, positions[record->locations.items[i].file]);
        add_number(pair, NULL, record->locations.items[i].line);
    }
}

static void add_records(struct node *array, const struct data_access *data, bool literals,
                        const size_t *positions, struct placed_number *keys)
{
    size_t count = 0;
    for (size_t i = 0; i < data->records.count; i++) {
        const struct data_record *record = &data->records.items[i];
        if (record->is_literal == literals) {
            keys[count++] = (struct placed_number){
                literals ? record->id : positions[data->strings.count + i], i};
        }
    }
    sort_items(keys, count, sizeof *keys, compare_placed_numbers);
    for (size_t i = 0; i < count; i++) {
        add_record(add_map(array, NULL), &data->records.items[keys[i].place], keys[i].value,
                   positions);
    }
}

static void add_distinct(struct node *array, struct placed_number *keys, size_t count)
{
    sort_items(keys, count, sizeof *keys, compare_placed_numbers);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || keys[i].value != keys[i - 1].value) {
            add_number(array, NULL, keys[i].value);
        }
    }
}

bool memprof_dump_data(const struct memprof_content *content, struct node *node)
{
    const struct data_access *data = &content->data;
    if (data_access_is_empty(data)) {
        return true;
    }
    struct node *map = add_map(node, "data_access");
    const size_t *positions = add_strings(content, map);
    struct placed_number *keys = arena_alloc(
        content->arena, data->records.count + data->cold_symbols.count + data->cold_hashes.count,
        sizeof *keys);
    if (!positions || !keys) {
        return false;
    }
    struct node *records = add_array(map, "records");
    add_records(records, data, false, positions, keys);
    add_records(records, data, true, positions, keys);

    for (size_t i = 0; i < data->cold_symbols.count; i++) {
        keys[i].value = positions[data->strings.count + data->records.count + i];
    }
    add_distinct(add_array(map, "cold_symbols"), keys, data->cold_symbols.count);
    for (size_t i = 0; i < data->cold_hashes.count; i++) {
        keys[i].value = data->cold_hashes.items[i];
    }
    add_distinct(add_array(map, "cold_hashes"), keys, data->cold_hashes.count);
    return true;
}
