/* What a profile means, in an order that does not depend on its format. */
#include "codecs/instr/dump/dump.h"

#include "codecs/instr/order.h"

const char *const value_kind_keys[VALUE_KIND_COUNT] = {"call_targets", "memory_sizes", "vtables"};

/* `positions` holds NO_INDEX for the symbols to leave out. */
static bool add_symbols(const struct instr_content *content, struct node *node, const char *key,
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
    add_name_set(node, key, names, count, positions);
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
    return add_symbols(content, node, "names", &content->names, positions);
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
    add_blob_set(node, "binary_ids", ids, count, positions);
    return true;
}

int compare_values(const void *left, const void *right)
{
    const struct value *a = left;
    const struct value *b = right;
    const int order = compare_u64(b->count, a->count);
    return order != 0 ? order : compare_u64(a->value, b->value);
}

static void produce_sites(struct node *array, const void *source, size_t kind)
{
    const struct value_sites *sites = &extras_of(source)->values[kind];
    for (size_t site = 0, next = 0; site < sites->site_count; site++) {
        struct value sorted[MAX_VALUES_PER_SITE];
        const size_t count = sites->site_sizes[site];
        for (size_t i = 0; i < count; i++) {
            sorted[i] = sites->values[next++];
        }
        sort_items(sorted, count, sizeof *sorted, compare_values);
        struct node *values = add_array(array, NULL);
        for (size_t i = 0; i < count; i++) {
            add_tuple(values, NULL, (const uint64_t[]){sorted[i].value, sorted[i].count}, 2);
        }
    }
}

static void add_function(struct node *map, const struct instr_function *function, size_t name)
{
    const struct function_extras *extras = extras_of(function);
    add_number(map, "name", name);
    add_number(map, "hash", function->hash);
    add_numbers(map, "counters", function->counters.items, function->counters.count);
    if (function->bitmap.size > 0) {
        add_blob(map, "bitmap", function->bitmap);
    }
    if (extras->uniformity.size > 0) {
        add_blob(map, "uniformity", extras->uniformity);
    }
    if (extras->uniform_counters.count > 0) {
        add_numbers(map, "uniform_counters", extras->uniform_counters.items,
                    extras->uniform_counters.count);
    }
    if (extras->wave_size > 0) {
        add_number(map, "wave_size", extras->wave_size);
    }
    for (size_t kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        if (extras->values[kind].site_count > 0) {
            add_stream(map, value_kind_keys[kind], produce_sites, function, kind);
        }
    }
}

static void produce_functions(struct node *array, const void *source, size_t count)
{
    const struct content_order *order = source;
    const struct instr_function *functions = order->model->content.functions.items;
    for (size_t i = 0; i < count; i++) {
        struct node *map = add_map(array, NULL);
        if (map) {
            add_function(map, &functions[order->sorted[i].place], (size_t)order->sorted[i].value);
        }
    }
}

static bool add_functions(const struct instr_content *content, struct node *node,
                          struct content_order *order)
{
    const size_t count = content->functions.count;
    order->sorted = order_functions(content, content->arena, order->name);
    if (!order->sorted) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        order->function[order->sorted[i].place] = i;
    }
    add_stream(node, "functions", produce_functions, order, count);
    return true;
}

static void produce_traces(struct node *array, const void *source, size_t count)
{
    const struct instr_trace *traces = source;
    for (size_t i = 0; i < count; i++) {
        struct node *map = add_map(array, NULL);
        add_number(map, "weight", traces[i].weight);
        add_numbers(map, "name_hashes", traces[i].name_hashes.items, traces[i].name_hashes.count);
    }
}

static void produce_detached(struct node *array, const void *source, size_t count)
{
    const struct detached_data *data = source;
    for (size_t i = 0; i < count; i++) {
        struct node *map = add_map(array, NULL);
        add_numbers(map, "slots", data[i].slots.items, data[i].slots.count);
        add_blob(map, "bitmap", data[i].bitmap);
    }
}

const struct content_order *instr_dump_content(const struct instr_model *model, struct node *node)
{
    const struct instr_content *content = &model->content;
    struct arena *arena = content->arena;
    const struct content_order empty = {
        .model = model,
        .function = arena_alloc(arena, content->functions.count, sizeof(size_t)),
        .name = arena_alloc(arena, content->names.symbols.count, sizeof(size_t)),
        .vtable_name = arena_alloc(arena, content->vtable_names.symbols.count, sizeof(size_t)),
        .binary_id = arena_alloc(arena, content->binary_ids.count, sizeof(size_t)),
    };
    struct content_order *order = arena_copy(arena, &empty, 1, sizeof empty);
    if (!order || arena->budget->exhausted) {
        return NULL;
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
        !add_symbols(content, node, "vtable_names", &content->vtable_names, order->vtable_name)) {
        return NULL;
    }
    if (content->trace_stream_size > 0) {
        add_number(node, "trace_stream_size", content->trace_stream_size);
        add_stream(node, "traces", produce_traces, content->traces.items, content->traces.count);
    }
    if (content->detached.count > 0) {
        add_stream(node, "correlated", produce_detached, content->detached.items,
                   content->detached.count);
    }
    return arena->budget->exhausted ? NULL : order;
}
