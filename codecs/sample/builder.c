#include "codecs/sample/builder.h"

static void count_in_parent(struct builder *builder, const struct sample_item *item)
{
    struct sample_node *nodes = builder->tree->nodes.items;
    const size_t *open = builder->open_bodies.items;
    switch (item->kind) {
    case SAMPLE_INLINEE:
        nodes[open[item->depth - 1]].lengths[SAMPLE_INLINEES]++;
        break;
    case SAMPLE_LINE:
    case SAMPLE_VTABLE_SITE:
        nodes[open[item->depth]]
            .lengths[item->kind == SAMPLE_LINE ? SAMPLE_LINES : SAMPLE_VTABLE_SITES]++;
        builder->last_site = builder->tree->nodes.count;
        break;
    case SAMPLE_CALL:
    case SAMPLE_VTABLE:
        nodes[builder->last_site].target_count++;
        break;
    default:
        break;
    }
}

/* In place: copying a node that was just built would stall the processor. */
static void fill_node(struct sample_node *node, const struct sample_item *item, size_t name)
{
    node->kind = item->kind;
    node->depth = item->depth;
    node->name = name;
    node->value = item->value;
    if (item->kind == SAMPLE_FUNCTION) {
        node->head = item->head;
    } else {
        node->location = item->location;
    }
}

static void add_node(void *state, const struct sample_item *item)
{
    struct builder *builder = state;
    struct sample_model *model = builder->model;
    if (builder->arena->budget->exhausted) {
        return;
    }
    size_t name = item->name.index;
    if (name == NO_INDEX) {
        name = model->tables.names.count;
        (void)LIST_PUSH(builder->arena, &model->tables.names, item->name.text);
    }
    if (item->kind == SAMPLE_FUNCTION && model->gcov.geometry.has_sources) {
        (void)LIST_PUSH(builder->arena, &model->timestamps, item->timestamp);
    }
    count_in_parent(builder, item);
    if (sample_is_body(item->kind)) {
        builder->open_bodies.count = item->depth;
        (void)LIST_PUSH(builder->arena, &builder->open_bodies, builder->tree->nodes.count);
    }
    struct sample_tree *tree = builder->tree;
    if (LIST_PUSH(builder->arena, &tree->nodes, (struct sample_node){0})) {
        fill_node(&tree->nodes.items[tree->nodes.count - 1], item, name);
    }
}

struct sample_sink sink_into(struct context *context, struct sample_model *model,
                             struct sample_tree *tree, struct builder *builder)
{
    *builder = (struct builder){.arena = context->arena, .model = model, .tree = tree};
    return (struct sample_sink){add_node, builder};
}
