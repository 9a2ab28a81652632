#include "codecs/instr/sum/sites.h"

#include "codecs/instr/dump/dump.h"

struct summed_sites empty_sites(struct arena *arena, size_t count)
{
    struct summed_site *items = count > 0 ? arena_alloc(arena, count, sizeof *items) : NULL;
    return (struct summed_sites){items, items ? count : 0};
}

/* Every unknown target has the value 0, so a value may repeat. */
static int by_value_then_hottest(const void *left, const void *right)
{
    const struct value *a = left;
    const struct value *b = right;
    return a->value != b->value ? compare_u64(a->value, b->value) : compare_u64(b->count, a->count);
}

static void sort_by_value(struct value *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (by_value_then_hottest(&values[i - 1], &values[i]) > 0) {
            sort_items(values, count, sizeof *values, by_value_then_hottest);
            return;
        }
    }
}

static void store(struct arena *arena, struct summed_site *site, const struct value *values,
                  size_t count)
{
    if (count > site->capacity) {
        const size_t capacity = site->capacity == 0 ? count : 2 * count;
        struct value *room = arena_alloc(arena, capacity, sizeof *room);
        if (!room) {
            return;
        }
        *site = (struct summed_site){.values = room, .capacity = (uint16_t)capacity};
    }
    memcpy(site->values, values, count * sizeof *values);
    site->count = (uint16_t)count;
}

/* The repeats of a value pair off by rank, so that the order of the inputs does not matter. */
static void add_to_site(struct summing *summing, struct summed_site *site, struct value *added,
                        size_t added_count, struct bytes function)
{
    struct value merged[2 * MAX_VALUES_PER_SITE];
    size_t count = 0;
    sort_by_value(site->values, site->count);
    sort_by_value(added, added_count);
    for (size_t old = 0, next = 0; old < site->count || next < added_count; count++) {
        const bool old_is_first =
            next == added_count ||
            (old < site->count && site->values[old].value <= added[next].value);
        merged[count] = old_is_first ? site->values[old++] : added[next++];
        if (old_is_first && next < added_count && added[next].value == merged[count].value &&
            !add_weighted(&merged[count].count, added[next++].count, 1, UINT64_MAX)) {
            note_saturation(summing, function);
        }
    }
    if (count > MAX_VALUES_PER_SITE) {
        sort_items(merged, count, sizeof *merged, compare_values);
        for (; count > MAX_VALUES_PER_SITE; count--) {
            note_left_out(summing, "values past a site's 255 hottest", function);
        }
    }
    store(summing->arena, site, merged, count);
}

void add_sites(struct summing *summing, struct summed_sites *sum, const struct value_sites *sites,
               uint64_t weight, struct bytes function)
{
    for (size_t index = 0, next = 0; index < sites->site_count; index++) {
        struct value added[MAX_VALUES_PER_SITE];
        const size_t count = sites->site_sizes[index];
        for (size_t i = 0; i < count; i++, next++) {
            added[i] = (struct value){.value = sites->values[next].value};
            if (!add_weighted(&added[i].count, sites->values[next].count, weight, UINT64_MAX)) {
                note_saturation(summing, function);
            }
        }
        if (count > 0 && sum->items[index].count == 0) {
            store(summing->arena, &sum->items[index], added, count);
        } else if (count > 0) {
            add_to_site(summing, &sum->items[index], added, count, function);
        }
    }
}

/* An insertion sort, since it must be stable. */
static void rank(struct value *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const struct value moving = values[i];
        size_t place = i;
        for (; place > 0 && values[place - 1].count < moving.count; place--) {
            values[place] = values[place - 1];
        }
        values[place] = moving;
    }
}

struct value_sites load_sites(struct arena *arena, const struct summed_sites *sum,
                              enum tie_order ties)
{
    size_t total = 0;
    for (size_t i = 0; i < sum->count; i++) {
        total += sum->items[i].count;
    }
    uint8_t *sizes = sum->count > 0 ? arena_alloc(arena, sum->count, 1) : NULL;
    struct value *values = sizes ? arena_alloc(arena, total, sizeof *values) : NULL;
    if (!values) {
        return (struct value_sites){0};
    }
    for (size_t i = 0, next = 0; i < sum->count; next += sizes[i++]) {
        sizes[i] = (uint8_t)sum->items[i].count;
        for (size_t n = 0; n < sizes[i]; n++) {
            values[next + n] = sum->items[i].values[n];
        }
        if (ties == TIES_BY_VALUE) {
            sort_by_value(&values[next], sizes[i]);
        }
        rank(&values[next], sizes[i]);
    }
    return (struct value_sites){sizes, sum->count, values, total};
}
