/* Records as content, and a section's layout. */
#include "codecs/memprof/dump/dump.h"

#include "codecs/base/sorting.h"
#include "codecs/memprof/dump/mib.h"
#include "codecs/memprof/stack_tree.h"

/* Null for NO_INDEX. */
static void add_index(struct node *parent, const char *key, size_t index)
{
    if (index != NO_INDEX) {
        add_number(parent, key, index);
    } else {
        add_null(parent, key);
    }
}

static void add_frame(struct node *array, const struct frame *frame)
{
    struct node *tuple = add_array(array, NULL);
    add_number(tuple, NULL, frame->guid);
    add_number(tuple, NULL, frame->line_offset);
    add_number(tuple, NULL, frame->column);
    add_bool(tuple, NULL, frame->is_inline);
}

/* What the streams of a dump read from. */
struct source {
    const struct memprof_model *model;
    struct stack_tree tree;
    struct placed_number *by_guid; /* the records */
};

static void produce_frames(struct node *array, const void *erased, size_t count)
{
    const struct frame *frames = erased;
    for (size_t i = 0; i < count; i++) {
        add_frame(array, &frames[i]);
    }
}

static void produce_stacks(struct node *array, const void *erased, size_t count)
{
    const struct stack_node *nodes = erased;
    for (size_t i = 0; i < count; i++) {
        struct node *tuple = add_array(array, NULL);
        add_number(tuple, NULL, nodes[i].frame);
        add_index(tuple, NULL, nodes[i].caller);
    }
}

static void add_sites(struct node *array, const struct source *source, size_t index, bool allocs)
{
    const struct memprof_content *content = &source->model->content;
    const struct memprof_record *record = &content->records.items[index];
    for (size_t i = 0; i < record->alloc_count + record->call_count; i++) {
        const struct site *site = site_of(content, record, i);
        if ((site->mib != NULL) != allocs) {
            continue;
        }
        struct node *entry = add_map(array, NULL);
        add_index(entry, "stack", leaf_in_tree(content, &source->tree, site));
        if (site->mib) {
            add_mib(entry, &content->schema, site->mib);
        } else if (site->callees.count > 0) {
            add_numbers(entry, "callees", site->callees.items, site->callees.count);
        }
    }
}

static void produce_allocs(struct node *array, const void *source, size_t record)
{
    add_sites(array, source, record, true);
}

static void produce_calls(struct node *array, const void *source, size_t record)
{
    add_sites(array, source, record, false);
}

static void produce_records(struct node *array, const void *erased, size_t count)
{
    const struct source *source = erased;
    for (size_t i = 0; i < count; i++) {
        struct node *map = add_map(array, NULL);
        add_number(map, "guid", source->by_guid[i].value);
        add_stream(map, "allocs", produce_allocs, source, (size_t)source->by_guid[i].place);
        add_stream(map, "calls", produce_calls, source, (size_t)source->by_guid[i].place);
    }
}

static bool add_records(struct node *node, struct source *source)
{
    const struct memprof_content *content = &source->model->content;
    const size_t count = content->records.count;
    source->by_guid = arena_alloc(content->arena, count, sizeof *source->by_guid);
    if (!source->by_guid) {
        return false;
    }
    bool has_allocs = false;
    for (size_t i = 0; i < count; i++) {
        source->by_guid[i] = (struct placed_number){content->records.items[i].guid, i};
        has_allocs |= content->records.items[i].alloc_count > 0;
    }
    sort_items(source->by_guid, count, sizeof *source->by_guid, compare_placed_numbers);

    struct node *fields = add_array(node, "fields");
    add_field_names(has_allocs ? fields : NULL, &content->schema);
    add_stream(node, "records", produce_records, source, count);
    return true;
}

static void produce_stored_frames(struct node *array, const void *erased, size_t count)
{
    const struct source *source = erased;
    for (size_t i = 0; i < count; i++) {
        if (source->tree.frame[i] != NO_INDEX) {
            add_number(array, NULL, source->tree.frame[i]);
        } else {
            add_frame(array, &source->model->content.frames.items[i]);
        }
    }
}

static void produce_own_frames(struct node *array, const void *erased, size_t stack)
{
    const struct memprof_model *model = erased;
    const struct stack_node *nodes = model->content.nodes.items;
    size_t node = model->content.stacks.items[stack].leaf;
    for (size_t i = 0; i < model->layout.stacks.items[stack].own; i++, node = nodes[node].caller) {
        add_number(array, NULL, nodes[node].frame);
    }
}

static void produce_stored_stacks(struct node *array, const void *erased, size_t count)
{
    const struct memprof_model *model = erased;
    for (size_t i = 0; i < count; i++) {
        const struct stored_stack *stack = &model->layout.stacks.items[i];
        struct node *map = add_map(array, NULL);
        if (stack_form_of(model->layout.version) == STACK_ID) {
            add_number(map, "id", stack->id);
        }
        add_stream(map, "frames", produce_own_frames, model, i);
        size_t node = model->content.stacks.items[i].leaf;
        for (size_t n = 0; n < stack->own; n++) {
            node = model->content.nodes.items[node].caller;
        }
        if (node != NO_INDEX) {
            add_number(map, "continues_at", node);
        }
    }
}

static void produce_site_stacks(struct node *array, const void *erased, size_t index)
{
    const struct memprof_content *content = erased;
    const struct memprof_record *record = &content->records.items[index];
    for (size_t i = 0; i < record->alloc_count + record->call_count; i++) {
        add_number(array, NULL, site_of(content, record, i)->stack);
    }
}

static void produce_stored_records(struct node *array, const void *erased, size_t count)
{
    const struct memprof_content *content = erased;
    for (size_t i = 0; i < count; i++) {
        struct node *map = add_map(array, NULL);
        add_number(map, "guid", content->records.items[i].guid);
        add_stream(map, "stacks", produce_site_stacks, content, i);
    }
}

static void add_stored_data(struct node *map, const struct data_access *data,
                            const stored_chunks *stored)
{
    add_names(map, "strings", data->strings.items, data->strings.count);
    add_names(map, "cold_symbols", data->cold_symbols.items, data->cold_symbols.count);
    struct node *chunks = add_array(map, "chunks");
    for (size_t i = 0; i < stored->count; i++) {
        struct node *chunk = add_map(chunks, NULL);
        add_number(chunk, "count", stored->items[i].count);
        add_bool(chunk, "compressed", stored->items[i].compressed);
        add_number(chunk, "zeros_after", stored->items[i].zeros_after);
    }
    add_numbers(map, "cold_hashes", data->cold_hashes.items, data->cold_hashes.count);
    struct node *records = add_array(map, "records");
    for (size_t i = 0; i < data->records.count; i++) {
        const struct data_record *record = &data->records.items[i];
        add_number(add_map(records, NULL), record->is_literal ? "hash" : "string", record->id);
    }
}

static void add_layout(struct node *layout, const struct source *source)
{
    const struct memprof_model *model = source->model;
    const struct memprof_content *content = &model->content;
    add_number(layout, "version", model->layout.version);
    struct node *schema = add_array(layout, "schema");
    for (size_t i = 0; i < model->content.schema.count; i++) {
        add_number(schema, NULL, model->content.schema.tags[i]);
    }
    add_numbers(layout, "summary", model->layout.summary.items, model->layout.summary.count);
    add_number(layout, "record_buckets", model->layout.record_buckets);
    add_number(layout, "frame_buckets", model->layout.frame_buckets);
    add_number(layout, "stack_buckets", model->layout.stack_buckets);
    add_stream(layout, "frames", produce_stored_frames, source, content->frames.count);
    if (stack_form_of(model->layout.version) != RADIX_INDEX) {
        add_numbers(layout, "frame_ids", model->layout.frame_ids.items, content->frames.count);
    }
    add_stream(layout, "stacks", produce_stored_stacks, model, content->stacks.count);
    add_stream(layout, "records", produce_stored_records, content, content->records.count);
    if (model->layout.has_data_access) {
        add_stored_data(add_map(layout, "data_access"), &model->content.data,
                        &model->layout.data_chunks);
    }
}

bool memprof_dump(const struct memprof_model *model, struct node *content, struct node *layout)
{
    struct source *source = arena_alloc(model->content.arena, 1, sizeof *source);
    if (!source || !stack_tree_of(&model->content, &source->tree)) {
        return false;
    }
    const struct stack_tree *tree = &source->tree;
    source->model = model;
    add_stream(content, "frames", produce_frames, tree->frames.items, tree->frames.count);
    add_stream(content, "stacks", produce_stacks, tree->nodes.items, tree->nodes.count);
    if (!add_records(content, source) || !memprof_dump_data(&model->content, content)) {
        return false;
    }
    if (layout) {
        add_layout(layout, source);
    }
    return true;
}
