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

static void add_stacks(struct node *content, const struct stack_tree *tree)
{
    struct node *frames = add_array(content, "frames");
    for (size_t i = 0; i < tree->frames.count; i++) {
        add_frame(frames, &tree->frames.items[i]);
    }
    struct node *stacks = add_array(content, "stacks");
    for (size_t i = 0; i < tree->nodes.count; i++) {
        struct node *tuple = add_array(stacks, NULL);
        add_number(tuple, NULL, tree->nodes.items[i].frame);
        add_index(tuple, NULL, tree->nodes.items[i].caller);
    }
}

static void add_record(struct node *map, const struct memprof_model *model,
                       const struct stack_tree *tree, const struct memprof_record *record)
{
    add_number(map, "guid", record->guid);
    struct node *allocs = add_array(map, "allocs");
    struct node *calls = add_array(map, "calls");
    for (size_t i = 0; i < record->alloc_count + record->call_count; i++) {
        const struct site *site = site_of(&model->content, record, i);
        struct node *entry = add_map(site->mib ? allocs : calls, NULL);
        add_index(entry, "stack", leaf_in_tree(&model->content, tree, site));
        if (site->mib) {
            add_mib(entry, &model->content.schema, site->mib);
        } else if (site->callees.count > 0) {
            add_numbers(entry, "callees", site->callees.items, site->callees.count);
        }
    }
}

static bool add_records(const struct memprof_model *model, struct node *content,
                        const struct stack_tree *tree)
{
    const size_t count = model->content.records.count;
    struct placed_number *keys = arena_alloc(model->content.arena, count, sizeof *keys);
    if (!keys) {
        return false;
    }
    bool has_allocs = false;
    for (size_t i = 0; i < count; i++) {
        keys[i] = (struct placed_number){model->content.records.items[i].guid, i};
        has_allocs |= model->content.records.items[i].alloc_count > 0;
    }
    sort_items(keys, count, sizeof *keys, compare_placed_numbers);

    struct node *fields = add_array(content, "fields");
    add_field_names(has_allocs ? fields : NULL, &model->content.schema);
    struct node *records = add_array(content, "records");
    for (size_t i = 0; i < count; i++) {
        add_record(add_map(records, NULL), model, tree,
                   &model->content.records.items[keys[i].place]);
    }
    return true;
}

static void add_stored_frames(struct node *layout, const struct memprof_model *model,
                              const struct stack_tree *tree)
{
    struct node *frames = add_array(layout, "frames");
    struct node *ids =
        stack_form_of(model->layout.version) != RADIX_INDEX ? add_array(layout, "frame_ids") : NULL;
    for (size_t i = 0; i < model->content.frames.count; i++) {
        if (tree->frame[i] != NO_INDEX) {
            add_number(frames, NULL, tree->frame[i]);
        } else {
            add_frame(frames, &model->content.frames.items[i]);
        }
        if (ids) {
            add_number(ids, NULL, model->layout.frame_ids.items[i]);
        }
    }
}

static void add_stack_layout(struct node *map, const struct memprof_model *model, size_t index)
{
    const struct stored_stack *stack = &model->layout.stacks.items[index];
    if (stack_form_of(model->layout.version) == STACK_ID) {
        add_number(map, "id", stack->id);
    }
    struct node *frames = add_array(map, "frames");
    size_t node = model->content.stacks.items[index].leaf;
    for (size_t i = 0; i < stack->own; i++, node = model->content.nodes.items[node].caller) {
        add_number(frames, NULL, model->content.nodes.items[node].frame);
    }
    if (node != NO_INDEX) {
        add_number(map, "continues_at", node);
    }
}

static void add_stored_data(struct node *map, const struct data_access *data,
                            const stored_chunks *stored)
{
    struct node *strings = add_array(map, "strings");
    for (size_t i = 0; i < data->strings.count; i++) {
        add_name(strings, NULL, data->strings.items[i]);
    }
    struct node *cold = add_array(map, "cold_symbols");
    for (size_t i = 0; i < data->cold_symbols.count; i++) {
        add_name(cold, NULL, data->cold_symbols.items[i]);
    }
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

static void add_layout(struct node *layout, const struct memprof_model *model,
                       const struct stack_tree *tree)
{
    add_number(layout, "version", model->layout.version);
    struct node *schema = add_array(layout, "schema");
    for (size_t i = 0; i < model->content.schema.count; i++) {
        add_number(schema, NULL, model->content.schema.tags[i]);
    }
    add_numbers(layout, "summary", model->layout.summary.items, model->layout.summary.count);
    add_number(layout, "record_buckets", model->layout.record_buckets);
    add_number(layout, "frame_buckets", model->layout.frame_buckets);
    add_number(layout, "stack_buckets", model->layout.stack_buckets);
    add_stored_frames(layout, model, tree);

    struct node *stacks = add_array(layout, "stacks");
    for (size_t i = 0; i < model->content.stacks.count; i++) {
        add_stack_layout(add_map(stacks, NULL), model, i);
    }
    struct node *records = add_array(layout, "records");
    for (size_t i = 0; i < model->content.records.count; i++) {
        const struct memprof_record *record = &model->content.records.items[i];
        struct node *map = add_map(records, NULL);
        add_number(map, "guid", record->guid);
        struct node *sites = add_array(map, "stacks");
        for (size_t n = 0; n < record->alloc_count + record->call_count; n++) {
            add_number(sites, NULL, site_of(&model->content, record, n)->stack);
        }
    }
    if (model->layout.has_data_access) {
        add_stored_data(add_map(layout, "data_access"), &model->content.data,
                        &model->layout.data_chunks);
    }
}

bool memprof_dump(const struct memprof_model *model, struct node *content, struct node *layout)
{
    struct stack_tree tree;
    if (!stack_tree_of(&model->content, &tree)) {
        return false;
    }
    add_stacks(content, &tree);
    if (!add_records(model, content, &tree) || !memprof_dump_data(&model->content, content)) {
        return false;
    }
    if (layout) {
        add_layout(layout, model, &tree);
    }
    return true;
}
