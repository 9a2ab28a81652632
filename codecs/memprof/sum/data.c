#include "codecs/memprof/sum/data.h"

void data_sum_init(struct data_sum *sum, struct summing *summing)
{
    const struct interner empty = interner_in(summing->arena, summing->hash_seed);
    *sum = (struct data_sum){.summing = summing,
                             .strings = empty,
                             .cold_symbols = empty,
                             .cold_hashes = empty,
                             .record_keys = empty,
                             .location_keys = empty};
}

static size_t add_string(struct interner *strings, struct bytes string)
{
    return intern_copy(strings, string.data, string.size);
}

/* NO_INDEX when memory ran out. */
static size_t enter_record(struct data_sum *sum, const struct data_record *record)
{
    const uint64_t key[] = {record->is_literal, record->is_literal
                                                    ? record->id
                                                    : add_string(&sum->strings, record->symbol)};
    const size_t place = intern_copy(&sum->record_keys, key, sizeof key);
    if (sum->summing->arena->budget->exhausted) {
        return NO_INDEX;
    }
    if (place < sum->records.count) {
        sum->records.items[place].has_several_inputs = true;
        return place;
    }
    const struct summed_access fresh = {
        .record = {.is_literal = record->is_literal,
                   .id = key[1],
                   .symbol = record->is_literal ? (struct bytes){0}
                                                : sum->strings.strings.items[key[1]]}};
    return LIST_PUSH(sum->summing->arena, &sum->records, fresh) ? place : NO_INDEX;
}

/* `files` has the place in the sum of each of the profile's strings. */
static void add_record(struct data_sum *sum, const struct data_record *record, const size_t *files,
                       uint64_t weight)
{
    const size_t place = enter_record(sum, record);
    if (place == NO_INDEX) {
        return;
    }
    struct data_record *summed = &sum->records.items[place].record;
    sum->records.items[place].has_several_inputs |= weight > 1;
    if (!add_weighted(&summed->access_count, record->access_count, weight, UINT64_MAX)) {
        note_saturation(sum->summing, record->symbol);
    }
    for (size_t i = 0; i < record->locations.count; i++) {
        const struct location location = {files[record->locations.items[i].file],
                                          record->locations.items[i].line};
        const uint64_t key[] = {place, location.file, location.line};
        const size_t known = sum->location_keys.strings.count;
        if (intern_copy(&sum->location_keys, key, sizeof key) == known) {
            (void)LIST_PUSH(sum->summing->arena, &summed->locations, location);
        }
    }
}

void data_sum_add(struct data_sum *sum, const struct data_access *data, uint64_t weight)
{
    struct arena scratch = arena_on(sum->summing->arena->budget);
    size_t *files = arena_alloc(&scratch, data->strings.count, sizeof *files);
    for (size_t i = 0; files && i < data->strings.count; i++) {
        files[i] = add_string(&sum->strings, data->strings.items[i]);
    }
    for (size_t i = 0; files && i < data->records.count; i++) {
        add_record(sum, &data->records.items[i], files, weight);
    }
    arena_clear(&scratch);
    for (size_t i = 0; i < data->cold_symbols.count; i++) {
        add_string(&sum->cold_symbols, data->cold_symbols.items[i]);
    }
    for (size_t i = 0; i < data->cold_hashes.count; i++) {
        intern_copy(&sum->cold_hashes, &data->cold_hashes.items[i], sizeof(uint64_t));
    }
}

struct named_location {
    struct bytes file;
    struct location location;
};

static int compare_locations(const void *left, const void *right)
{
    const struct named_location *a = left;
    const struct named_location *b = right;
    const int order = bytes_compare(a->file, b->file);
    return order != 0 ? order : compare_u64(a->location.line, b->location.line);
}

/* The locations of several inputs are sorted, so that the order of those does not matter. */
static void load_record(const struct data_sum *sum, const struct summed_access *summed,
                        struct arena *arena, struct data_access *data)
{
    struct data_record record = summed->record;
    const size_t count = record.locations.count;
    struct named_location *named = arena_alloc(arena, count, sizeof *named);
    record.locations.items = arena_alloc(arena, count, sizeof *record.locations.items);
    record.locations.capacity = count;
    if (!named || !record.locations.items) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const struct location location = summed->record.locations.items[i];
        named[i] = (struct named_location){sum->strings.strings.items[location.file], location};
    }
    sort_items(named, summed->has_several_inputs ? count : 0, sizeof *named, compare_locations);
    for (size_t i = 0; i < count; i++) {
        record.locations.items[i] = named[i].location;
    }
    (void)LIST_PUSH(arena, &data->records, record);
}

void data_sum_load(const struct data_sum *sum, struct arena *arena, struct data_access *data)
{
    for (size_t i = 0; i < sum->strings.strings.count; i++) {
        (void)LIST_PUSH(arena, &data->strings, sum->strings.strings.items[i]);
    }
    for (size_t i = 0; i < sum->records.count; i++) {
        load_record(sum, &sum->records.items[i], arena, data);
    }
    for (size_t i = 0; i < sum->cold_symbols.strings.count; i++) {
        (void)LIST_PUSH(arena, &data->cold_symbols, sum->cold_symbols.strings.items[i]);
    }
    for (size_t i = 0; i < sum->cold_hashes.strings.count; i++) {
        const uint64_t *hash = (const void *)sum->cold_hashes.strings.items[i].data;
        (void)LIST_PUSH(arena, &data->cold_hashes, *hash);
    }
}
