/* What a profile means, in an order that does not depend on its format. */
#include "codecs/instr/dump/dump.h"

#include "codecs/base/sorting.h"

const char *const value_kind_keys[VALUE_KIND_COUNT] = {"call_targets", "memory_sizes", "vtables"};

/* `positions` holds NO_INDEX for the symbols to leave out. */
static bool add_symbols(const struct instr_content *content, struct node *array,
                        const struct symbol_table *table, size_t *positions)
{
    struct placed_bytes *names = arena_alloc(content->arena, table->symbols.count, sizeof *names);
    if (!names) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < table->symbols.count; i++) {
        if (positions[i] != NO_INDEX) {
            names[count++] = (struct placed_bytes){table->symbols.items[i].name, i};
        }
    }
    add_set(array, add_name, names, count, positions);
    return true;
}

static bool add_function_names(const struct instr_content *content, struct node *node,
                               size_t *positions)
{
    for (size_t i = 0; i < content->names.symbols.count; i++) {
        positions[i] = NO_INDEX;
    }
    for (size_t i = 0; i < content->functions.count; i++) {
        positions[content->functions.items[i].name] = 0;
    }
    return add_symbols(content, add_array(node, "names"), &content->names, positions);
}

static bool add_binary_ids(const struct instr_content *content, struct node *node,
                           size_t *positions)
{
    const size_t count = content->binary_ids.count;
    struct placed_bytes *ids = arena_alloc(content->arena, count, sizeof *ids);
    if (!ids) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        ids[i] = (struct placed_bytes){content->binary_ids.items[i], i};
    }
    add_set(add_array(node, "binary_ids"), add_blob, ids, count, positions);
    return true;
}

int compare_values(const void *left, const void *right)
{
    const struct value *a = left;
    const struct value *b = right;
    const int order = compare_u64(b->count, a->count);
    return order != 0 ? order : compare_u64(a->value, b->value);
}

static void add_sites(struct node *array, const struct value_sites *sites)
{
    for (size_t site = 0, next = 0; site < sites->site_count; site++) {
        struct value sorted[MAX_VALUES_PER_SITE];
        const size_t count = sites->site_sizes[site];
        for (size_t i = 0; i < count; i++) {
            sorted[i] = sites->values[next++];
        }
        sort_items(sorted, count, sizeof *sorted, compare_values);
        struct node *values = add_array(array, NULL);
        for (size_t i = 0; i < count; i++) {
            struct node *pair = add_array(values, NULL);
            add_number(pair, NULL, sorted[i].value);
            add_number(pair, NULL, sorted[i].count);
        }
    }
}

static void add_function(struct node *map, const struct instr_function *function, size_t name)
{
    add_number(map, "name", name);
    add_number(map, "hash", function->hash);
    add_numbers(map, "counters", function->counters.items, function->counters.count);
    if (function->bitmap.size > 0) {
        add_blob(map, "bitmap", function->bitmap);
    }
    if (function->uniformity.size > 0) {
        add_blob(map, "uniformity", function->uniformity);
    }
    if (function->uniform_counters.count > 0) {
        add_numbers(map, "uniform_counters", function->uniform_counters.items,
                    function->uniform_counters.count);
    }
    if (function->wave_size > 0) {
        add_number(map, "wave_size", function->wave_size);
    }
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        if (function->values[kind].site_count > 0) {
            add_sites(add_array(map, value_kind_keys[kind]), &function->values[kind]);
        }
    }
}

struct function_key {
    size_t name;
    uint64_t hash;
    size_t index;
};

/* Equal functions keep their file order: when they disagree, LLVM's merge keeps the first. */
static int compare_function_keys(const void *left, const void *right)
{
    const struct function_key *a = left;
    const struct function_key *b = right;
    if (a->name != b->name) {
        return compare_u64(a->name, b->name);
    }
    return a->hash != b->hash ? compare_u64(a->hash, b->hash) : compare_u64(a->index, b->index);
}

static bool add_functions(const struct instr_content *content, struct node *node,
                          const struct content_order *order)
{
    const size_t count = content->functions.count;
    struct function_key *keys = arena_alloc(content->arena, count, sizeof *keys);
    if (!keys) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const struct instr_function *function = &content->functions.items[i];
        keys[i] = (struct function_key){order->name[function->name], function->hash, i};
    }
    sort_items(keys, count, sizeof *keys, compare_function_keys);
    struct node *array = add_array(node, "functions");
    for (size_t i = 0; i < count; i++) {
        order->function[keys[i].index] = i;
        add_function(add_map(array, NULL), &content->functions.items[keys[i].index], keys[i].name);
    }
    return true;
}

static void add_traces(const struct instr_content *content, struct node *node)
{
    if (content->trace_stream_size == 0) {
        return;
    }
    add_number(node, "trace_stream_size", content->trace_stream_size);
    struct node *array = add_array(node, "traces");
    for (size_t i = 0; i < content->traces.count; i++) {
        const struct instr_trace *trace = &content->traces.items[i];
        struct node *map = add_map(array, NULL);
        add_number(map, "weight", trace->weight);
        add_numbers(map, "name_hashes", trace->name_hashes.items, trace->name_hashes.count);
    }
}

static void add_detached(const struct instr_content *content, struct node *node)
{
    struct node *array = content->detached.count > 0 ? add_array(node, "correlated") : NULL;
    for (size_t i = 0; i < content->detached.count; i++) {
        const struct detached_data *data = &content->detached.items[i];
        struct node *map = add_map(array, NULL);
        add_numbers(map, "slots", data->slots.items, data->slots.count);
        add_blob(map, "bitmap", data->bitmap);
    }
}

bool instr_dump_content(const struct instr_content *content, struct node *node,
                        struct content_order *order)
{
    struct arena *arena = content->arena;
    *order = (struct content_order){
        .function = arena_alloc(arena, content->functions.count, sizeof(size_t)),
        .name = arena_alloc(arena, content->names.symbols.count, sizeof(size_t)),
        .vtable_name = arena_alloc(arena, content->vtable_names.symbols.count, sizeof(size_t)),
        .binary_id = arena_alloc(arena, content->binary_ids.count, sizeof(size_t)),
    };
    if (!order->function || !order->name || !order->vtable_name || !order->binary_id) {
        return false;
    }

    add_text(node, "family", "instr");
    struct node *flags = add_array(node, "flags");
    for (size_t i = 0; i < INSTR_FLAG_COUNT; i++) {
        if (content->flags & instr_flags[i].bit & ~FLAG_MEMPROF) {
            add_text(flags, NULL, instr_flags[i].name);
        }
    }
    if (!add_function_names(content, node, order->name) || !add_functions(content, node, order) ||
        !add_binary_ids(content, node, order->binary_id) ||
        !add_symbols(content, add_array(node, "vtable_names"), &content->vtable_names,
                     order->vtable_name)) {
        return false;
    }
    add_traces(content, node);
    add_detached(content, node);
    return !arena->budget->exhausted;
}
