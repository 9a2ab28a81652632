#include "codecs/memprof/stack_tree.h"

struct frame_key {
    struct frame frame;
    size_t index;
};

static int compare_frames(const void *left, const void *right)
{
    const struct frame *a = &((const struct frame_key *)left)->frame;
    const struct frame *b = &((const struct frame_key *)right)->frame;
    if (a->guid != b->guid) {
        return compare_u64(a->guid, b->guid);
    }
    if (a->line_offset != b->line_offset) {
        return compare_u64(a->line_offset, b->line_offset);
    }
    return a->column != b->column ? compare_u64(a->column, b->column)
                                  : compare_u64(a->is_inline, b->is_inline);
}

/* Leaves NO_INDEX for what no site reaches. */
static void mark_used(const struct memprof_content *content, const struct stack_tree *tree)
{
    for (size_t i = 0; i < content->frames.count; i++) {
        tree->frame[i] = NO_INDEX;
    }
    for (size_t i = 0; i < content->nodes.count; i++) {
        tree->node[i] = NO_INDEX;
    }
    for (size_t i = 0; i < content->sites.count; i++) {
        size_t node = content->stacks.items[content->sites.items[i].stack].leaf;
        for (; node != NO_INDEX && tree->node[node] == NO_INDEX;
             node = content->nodes.items[node].caller) {
            tree->node[node] = 0;
            tree->frame[content->nodes.items[node].frame] = 0;
        }
    }
}

static bool add_frames(const struct memprof_content *content, struct stack_tree *tree)
{
    struct frame_key *keys = arena_alloc(content->arena, content->frames.count, sizeof *keys);
    if (!keys) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < content->frames.count; i++) {
        if (tree->frame[i] != NO_INDEX) {
            keys[count++] = (struct frame_key){content->frames.items[i], i};
        }
    }
    sort_items(keys, count, sizeof *keys, compare_frames);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_frames(&keys[i], &keys[i - 1]) != 0) {
            (void)LIST_PUSH(content->arena, &tree->frames, keys[i].frame);
        }
        tree->frame[keys[i].index] = tree->frames.count - 1;
    }
    return true;
}

struct node_key {
    size_t depth;
    size_t caller; /* its place in the tree */
    size_t frame;
    size_t index;
};

static int compare_nodes(const void *left, const void *right)
{
    const struct node_key *a = left;
    const struct node_key *b = right;
    if (a->depth != b->depth) {
        return compare_u64(a->depth, b->depth);
    }
    return a->caller != b->caller ? compare_u64(a->caller, b->caller)
                                  : compare_u64(a->frame, b->frame);
}

/* Adds the nodes of one depth, whose callers all have their places. */
static void add_level(const struct memprof_content *content, struct stack_tree *tree,
                      struct node_key *keys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct stack_node *node = &content->nodes.items[keys[i].index];
        keys[i].caller = node->caller != NO_INDEX ? tree->node[node->caller] : NO_INDEX;
        keys[i].frame = tree->frame[node->frame];
    }
    sort_items(keys, count, sizeof *keys, compare_nodes);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_nodes(&keys[i], &keys[i - 1]) != 0) {
            (void)LIST_PUSH(content->arena, &tree->nodes,
                            (struct stack_node){keys[i].frame, keys[i].caller});
        }
        tree->node[keys[i].index] = tree->nodes.count - 1;
    }
}

static bool add_nodes(const struct memprof_content *content, struct stack_tree *tree)
{
    size_t *depths = arena_alloc(content->arena, content->nodes.count, sizeof *depths);
    struct node_key *keys = arena_alloc(content->arena, content->nodes.count, sizeof *keys);
    if (!depths || !keys) {
        return false;
    }
    size_t count = 0;
    for (size_t i = content->nodes.count; i-- > 0;) {
        const size_t caller = content->nodes.items[i].caller;
        depths[i] = caller != NO_INDEX ? depths[caller] + 1 : 0;
        if (tree->node[i] != NO_INDEX) {
            keys[count++] = (struct node_key){.depth = depths[i], .index = i};
        }
    }
    sort_items(keys, count, sizeof *keys, compare_nodes);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end].depth == keys[first].depth) {
            end++;
        }
        add_level(content, tree, &keys[first], end - first);
    }
    return true;
}

bool stack_tree_of(const struct memprof_content *content, struct stack_tree *tree)
{
    *tree = (struct stack_tree){
        .frame = arena_alloc(content->arena, content->frames.count, sizeof *tree->frame),
        .node = arena_alloc(content->arena, content->nodes.count, sizeof *tree->node)};
    if (!tree->frame || !tree->node) {
        return false;
    }
    mark_used(content, tree);
    return add_frames(content, tree) && add_nodes(content, tree) &&
           !content->arena->budget->exhausted;
}
