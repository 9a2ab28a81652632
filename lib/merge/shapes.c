#include "lib/merge/shapes.h"

struct shape_table shape_table_in(struct arena *arena, uint64_t seed)
{
    const struct key_map empty = key_map_in(arena, seed);
    return (struct shape_table){.arena = arena,
                                .seed = seed,
                                .by_function = empty,
                                .by_shape = empty,
                                .ballots = interner_in(arena, seed),
                                .by_outline = empty};
}

static uint64_t key_of_shape(const struct shape_table *table, const struct function_shape *shape)
{
    return keyed_hash(table->seed, (struct bytes){(const uint8_t *)shape, sizeof *shape});
}

/* Gives the number of a shape's variant, which is added if it is new. NO_INDEX without memory. */
static size_t enter_shape(struct shape_table *table, const struct function_shape *shape)
{
    const size_t fresh = table->variants.count;
    const size_t place =
        key_map_add(&table->by_function, function_key(shape, table->seed), table->functions.count);
    if (place == NO_INDEX || (place == table->functions.count &&
                              !LIST_PUSH(table->arena, &table->functions,
                                         (struct known_function){fresh, NO_INDEX, false}))) {
        return NO_INDEX;
    }
    struct known_function *function = &table->functions.items[place];
    size_t variant = function->first;
    if (variant != fresh &&
        memcmp(&table->variants.items[variant].shape, shape, sizeof *shape) != 0) {
        table->contested += !function->is_contested;
        function->is_contested = true;
        variant = key_map_add(&table->by_shape, key_of_shape(table, shape), fresh);
    }
    return variant != fresh ||
                   LIST_PUSH(table->arena, &table->variants, (struct variant){*shape, place, 0})
               ? variant
               : NO_INDEX;
}

/* A few of its shapes tell most lists apart, and a comparison does the rest. */
static uint64_t outline_of_list(const struct shape_table *table, struct shape_list list)
{
    enum { SAMPLED = 16 };
    uint64_t outline = list.count;
    for (size_t i = 0; i < list.count; i += list.count / SAMPLED + 1) {
        outline = scatter_widely(outline, function_key(&list.items[i], table->seed));
    }
    return outline;
}

/* Its place among the repeated lists, or NO_INDEX. */
static size_t find_repeated(const struct shape_table *table, struct shape_list list)
{
    const size_t place = key_map_find(&table->by_outline, outline_of_list(table, list));
    const struct repeated_list *known = place != NO_INDEX ? &table->repeated.items[place] : NULL;
    return known && known->items && known->count == list.count &&
                   memcmp(known->items, list.items, list.count * sizeof *list.items) == 0
               ? place
               : NO_INDEX;
}

/* Keeps a list when it comes for the second time, within a bound that follows the table's size. */
static void note_repeat(struct shape_table *table, struct shape_list list, size_t ballot)
{
    enum { BASE_SHAPES = 1 << 19 };
    const size_t place =
        key_map_add(&table->by_outline, outline_of_list(table, list), table->repeated.count);
    if (place == table->repeated.count) {
        (void)LIST_PUSH(table->arena, &table->repeated, (struct repeated_list){0});
    } else if (place != NO_INDEX && !table->repeated.items[place].items &&
               table->repeated_shapes + list.count <= BASE_SHAPES + 2 * table->functions.count) {
        table->repeated.items[place] = (struct repeated_list){
            arena_copy(table->arena, list.items, list.count, sizeof *list.items), list.count,
            ballot, 0};
        table->repeated_shapes += list.count;
    }
}

static bool is_variant(const struct shape_table *table, size_t variant,
                       const struct function_shape *shape)
{
    return variant < table->variants.count &&
           memcmp(&table->variants.items[variant].shape, shape, sizeof *shape) == 0;
}

/* Files of one program have their functions in one order, so the next variant is tried first. */
struct shape_verdict examine_shapes(struct shape_table *table, struct shape_list list)
{
    struct shape_verdict verdict = {0};
    table->examined.count = 0;
    table->ballot.count = 0;
    table->examined_repeat = find_repeated(table, list);
    if (table->examined_repeat != NO_INDEX) {
        verdict.ballot = table->repeated.items[table->examined_repeat].ballot;
        return verdict;
    }
    if (!key_map_reserve(&table->by_function, list.count)) {
        return verdict;
    }
    LIST_RESERVE(table->arena, &table->examined, list.count);
    for (size_t i = 0, variant = NO_INDEX; i < list.count; i++) {
        const struct function_shape *own = &list.items[i];
        if (!is_variant(table, ++variant, own)) {
            if (i + PREFETCH_DISTANCE < list.count) {
                key_map_prefetch(&table->by_function,
                                 function_key(own + PREFETCH_DISTANCE, table->seed));
            }
            variant = enter_shape(table, own);
        }
        if (variant == NO_INDEX || !LIST_PUSH(table->arena, &table->examined, variant)) {
            return verdict;
        }
        const struct known_function *function =
            &table->functions.items[table->variants.items[variant].function];
        (void)(function->is_contested && LIST_PUSH(table->arena, &table->ballot, variant));
        if (!verdict.own && function->standard != NO_INDEX && function->standard != variant) {
            verdict.own = own;
            verdict.usual = table->variants.items[function->standard].shape;
        }
    }
    verdict.ballot =
        intern_copy(&table->ballots, table->ballot.items, table->ballot.count * sizeof(size_t));
    return verdict;
}

void find_outvoted(const struct shape_table *table, struct key_map *keys)
{
    for (size_t i = 0; i < table->examined.count; i++) {
        const struct variant *variant = &table->variants.items[table->examined.items[i]];
        const size_t standard = table->functions.items[variant->function].standard;
        if (standard != NO_INDEX && standard != table->examined.items[i]) {
            key_map_add(keys, function_key(&variant->shape, table->seed), i);
        }
    }
}

void adopt_shapes(struct shape_table *table, struct shape_list list, struct shape_verdict verdict)
{
    for (size_t i = 0; i < table->examined.count; i++) {
        struct variant *variant = &table->variants.items[table->examined.items[i]];
        size_t *standard = &table->functions.items[variant->function].standard;
        *standard = *standard != NO_INDEX ? *standard : table->examined.items[i];
        variant->files++;
    }
    if (table->examined_repeat != NO_INDEX) {
        table->repeated.items[table->examined_repeat].files++;
    } else if (table->examined.count > 0 && !verdict.own && !table->arena->budget->exhausted) {
        note_repeat(table, list, verdict.ballot);
    }
}

void count_repeats(struct shape_table *table)
{
    for (size_t i = 0; i < table->repeated.count; i++) {
        struct repeated_list *list = &table->repeated.items[i];
        for (size_t n = 0; list->files > 0 && n < list->count; n++) {
            const size_t variant = enter_shape(table, &list->items[n]);
            if (variant != NO_INDEX) {
                table->variants.items[variant].files += list->files;
            }
        }
        list->files = 0;
    }
}

void forget_files(struct shape_table *table)
{
    for (size_t i = 0; i < table->variants.count; i++) {
        table->variants.items[i].files = 0;
    }
    for (size_t i = 0; i < table->repeated.count; i++) {
        const struct repeated_list list = table->repeated.items[i];
        arena_release(table->arena, list.items, list.count * sizeof *list.items);
    }
    table->repeated.count = 0;
    table->repeated_shapes = 0;
    key_map_clear(&table->by_outline);
}

void forget_standards(struct shape_table *table)
{
    for (size_t i = 0; i < table->functions.count; i++) {
        table->functions.items[i].standard = NO_INDEX;
    }
    forget_files(table);
}
