#include "validators/instr/seen_functions.h"

enum { FILE_BYTES_PER_WORD = 256, BITS_PER_FUNCTION = 6, MOST_SCANS = 16 };

static bool make_filter(struct context *context, struct seen_functions *seen)
{
    seen->filter_size = 1;
    while (seen->filter_size < context->input->size / FILE_BYTES_PER_WORD) {
        seen->filter_size *= 2;
    }
    seen->filter = arena_alloc(context->arena, seen->filter_size, sizeof *seen->filter);
    seen->by_key = key_map_in(context->arena, context->hash_seed);
    return seen->filter != NULL;
}

static uint64_t *word_of(const struct seen_functions *seen, uint64_t name_hash)
{
    return &seen->filter[name_hash & (seen->filter_size - 1)];
}

void foresee_function(const struct seen_functions *seen, uint64_t name_hash)
{
    if (seen->filter) {
        __builtin_prefetch(word_of(seen, name_hash));
    }
}

/* False if the function is surely new. It needs no seed: a file that defeats the filter only brings
 * on the map. */
static bool pass_filter(struct seen_functions *seen, const struct function_shape *shape)
{
    uint64_t hash = scatter_widely(shape->name_hash, shape->hash);
    uint64_t bits = 0;
    for (int i = 0; i < BITS_PER_FUNCTION; i++, hash /= 64) {
        bits |= UINT64_C(1) << hash % 64;
    }
    uint64_t *word = word_of(seen, shape->name_hash);
    const bool had_all = (*word & bits) == bits;
    *word |= bits;
    return had_all;
}

static size_t find_by_scanning(const struct seen_functions *seen,
                               const struct function_shape *shape)
{
    for (size_t i = 0; i < seen->shapes.count; i++) {
        if (seen->shapes.items[i].name_hash == shape->name_hash &&
            seen->shapes.items[i].hash == shape->hash) {
            return i;
        }
    }
    return NO_INDEX;
}

static size_t find_in_map(struct seen_functions *seen, const struct function_shape *shape)
{
    struct key_map *map = &seen->by_key;
    const struct function_shape *shapes = seen->shapes.items;
    if (!key_map_reserve(map, seen->shapes.count)) {
        return NO_INDEX;
    }
    for (size_t i = map->count; i < seen->shapes.count; i++) {
        if (seen->shapes.count - i > PREFETCH_DISTANCE) {
            key_map_prefetch(map, function_key(&shapes[i + PREFETCH_DISTANCE], map->seed));
        }
        key_map_add(map, function_key(&shapes[i], map->seed), i);
    }
    return key_map_find(map, function_key(shape, map->seed));
}

const struct function_shape *see_function(struct context *context, struct seen_functions *seen,
                                          const struct function_shape *shape)
{
    size_t index = NO_INDEX;
    if ((seen->filter || make_filter(context, seen)) && pass_filter(seen, shape)) {
        index = seen->scans < MOST_SCANS ? find_by_scanning(seen, shape) : find_in_map(seen, shape);
        seen->scans += seen->scans < MOST_SCANS;
    }
    if (index != NO_INDEX) {
        return &seen->shapes.items[index];
    }
    (void)LIST_PUSH(context->arena, &seen->shapes, *shape);
    return NULL;
}
