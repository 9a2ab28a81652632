/* Raw and text files may repeat a function, as each library has its own copy of an inline one. An
 * indexed file may not, so the copies are added up. */
#include "codecs/instr/dump/dump.h"
#include "codecs/instr/indexed/tally.h"
#include "codecs/instr/transform/fit.h"
#include "codecs/report/escape.h"

struct site_value {
    size_t site;
    struct value value;
};

struct merger {
    struct fitting *fitting;
    struct arena *arena;
    struct bytes name;
    LIST(struct site_value) gathered;
};

static bool can_add(const struct instr_function *a, const struct instr_function *b)
{
    bool same = a->counters.count == b->counters.count && a->bitmap.size == b->bitmap.size &&
                bytes_equal(extras_of(a)->uniformity, extras_of(b)->uniformity);
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        same &= extras_of(a)->values[kind].site_count == extras_of(b)->values[kind].site_count;
    }
    return same && a->counters.items[0] < SMALLEST_PSEUDO_COUNT &&
           b->counters.items[0] < SMALLEST_PSEUDO_COUNT;
}

static void add_count(const struct merger *merger, uint64_t *sum, uint64_t count)
{
    if (__builtin_add_overflow(*sum, count, sum) || *sum >= SMALLEST_PSEUDO_COUNT) {
        *sum = SMALLEST_PSEUDO_COUNT - 1;
        note_named_loss(merger->fitting, "sums above 2^64-3", merger->name);
    }
}

static int compare_site_values(const void *left, const void *right)
{
    const struct site_value *a = left;
    const struct site_value *b = right;
    const int order = compare_u64(a->site, b->site);
    return order != 0 ? order : compare_u64(a->value.value, b->value.value);
}

static void gather(struct merger *merger, const struct value_sites *sites)
{
    for (size_t site = 0, next = 0; site < sites->site_count; site++) {
        for (size_t n = 0; n < sites->site_sizes[site]; n++) {
            const struct site_value entry = {site, sites->values[next++]};
            (void)LIST_PUSH(merger->arena, &merger->gathered, entry);
        }
    }
}

/* Takes the gathered values of one site, from `*next` on. Gives how many it put in `values`. */
static uint8_t merge_site(const struct merger *merger, size_t site, size_t *next,
                          struct value *values)
{
    size_t count = 0;
    for (; *next < merger->gathered.count && merger->gathered.items[*next].site == site; ++*next) {
        const struct value *value = &merger->gathered.items[*next].value;
        if (count > 0 && values[count - 1].value == value->value) {
            add_count(merger, &values[count - 1].count, value->count);
        } else {
            values[count++] = *value;
        }
    }
    sort_items(values, count, sizeof *values, compare_values);
    if (count > MAX_VALUES_PER_SITE) {
        note_losses(merger->fitting, "values past a site's 255 hottest",
                    count - MAX_VALUES_PER_SITE);
        count = MAX_VALUES_PER_SITE;
    }
    return (uint8_t)count;
}

static void merge_sites(struct merger *merger, struct instr_function *copies, size_t count,
                        int kind)
{
    merger->gathered.count = 0;
    for (size_t i = 0; i < count; i++) {
        gather(merger, &extras_of(&copies[i])->values[kind]);
    }
    LIST_SORT(&merger->gathered, compare_site_values);
    const size_t site_count = copies->extras->values[kind].site_count;
    uint8_t *sizes = arena_alloc(merger->arena, site_count, 1);
    struct value *values = arena_alloc(merger->arena, merger->gathered.count, sizeof *values);
    if (!sizes || !values) {
        return;
    }
    size_t value_count = 0;
    for (size_t site = 0, next = 0; site < site_count; value_count += sizes[site++]) {
        sizes[site] = merge_site(merger, site, &next, &values[value_count]);
    }
    copies->extras->values[kind] = (struct value_sites){sizes, site_count, values, value_count};
}

/* Into the first of them. */
static void merge_copies(struct merger *merger, struct instr_function *copies, size_t count)
{
    uint8_t *bitmap = arena_copy(merger->arena, copies->bitmap.data, copies->bitmap.size, 1);
    if (!bitmap) {
        return;
    }
    copies->bitmap.data = bitmap;
    for (const struct instr_function *copy = copies + 1; copy < copies + count; copy++) {
        for (size_t i = 0; i < copy->counters.count; i++) {
            add_count(merger, &copies->counters.items[i], copy->counters.items[i]);
        }
        for (size_t i = 0; i < copy->bitmap.size; i++) {
            bitmap[i] |= byte_at(copy->bitmap, i);
        }
    }
    for (int kind = 0; copies->extras && kind < VALUE_KIND_COUNT; kind++) {
        merge_sites(merger, copies, count, kind);
    }
}

void merge_repeats(struct fitting *fitting, struct instr_content *content)
{
    struct merger merger = {.fitting = fitting, .arena = content->arena};
    struct instr_function *functions = content->functions.items;
    size_t kept = 0;
    size_t merged = 0;
    struct bytes first_merged = {0};
    for (size_t next = 0; next < content->functions.count; kept++) {
        struct instr_function *copies = &functions[kept];
        size_t count = 1;
        if (kept != next) {
            *copies = functions[next];
        }
        next++;
        merger.name = name_of(content, copies)->name;
        for (; next < content->functions.count && functions[next].name == copies->name &&
               functions[next].hash == copies->hash;
             next++) {
            if (can_add(copies, &functions[next])) {
                copies[count++] = functions[next];
            } else {
                note_named_loss(fitting, "records that repeat a name and hash but cannot be added",
                                merger.name);
            }
        }
        if (count > 1) {
            merge_copies(&merger, copies, count);
            first_merged = merged++ == 0 ? merger.name : first_merged;
        }
    }
    content->functions.count = kept;
    if (merged > 0) {
        report(fitting->context, RULE_CONVERT_MERGED, 0,
               "functions with several records (%zu, the first %s) now have their sum in one",
               merged, quote(first_merged).text);
    }
}
