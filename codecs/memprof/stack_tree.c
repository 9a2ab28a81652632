#include "codecs/memprof/stack_tree.h"

#include "codecs/base/ranking.h"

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

/* As it will be in the tree, once its caller is. */
static struct stack_node placed_node(const struct memprof_content *content,
                                     const struct stack_tree *tree, uint64_t index)
{
    const struct stack_node *node = &content->nodes.items[index];
    return (struct stack_node){tree->frame[node->frame],
                               node->caller != NO_INDEX ? tree->node[node->caller] : NO_INDEX};
}

/* Adds the nodes of one depth, by caller and then by frame. Each key's place is a node. */
static bool add_level(const struct memprof_content *content, struct stack_tree *tree,
                      struct placed_number *keys, size_t count)
{
    for (int pass = 0; pass < 2 && count > 1; pass++) {
        for (size_t i = 0; i < count; i++) {
            const struct stack_node node = placed_node(content, tree, keys[i].place);
            keys[i].value = pass == 0 ? node.frame : node.caller;
        }
        if (!sort_placed_numbers(content->arena->budget, keys, count)) {
            return false;
        }
    }
    struct stack_node last = {0};
    for (size_t i = 0; i < count; i++) {
        const struct stack_node node = placed_node(content, tree, keys[i].place);
        if ((i == 0 || node.frame != last.frame || node.caller != last.caller) &&
            !LIST_PUSH(content->arena, &tree->nodes, node)) {
            return false;
        }
        tree->node[keys[i].place] = tree->nodes.count - 1;
        last = node;
    }
    return true;
}

static bool add_nodes(const struct memprof_content *content, struct stack_tree *tree)
{
    size_t *depths = arena_alloc(content->arena, content->nodes.count, sizeof *depths);
    struct placed_number *keys = arena_alloc(content->arena, content->nodes.count, sizeof *keys);
    if (!depths || !keys) {
        return false;
    }
    size_t count = 0;
    for (size_t i = content->nodes.count; i-- > 0;) {
        const size_t caller = content->nodes.items[i].caller;
        depths[i] = caller != NO_INDEX ? depths[caller] + 1 : 0;
        if (tree->node[i] != NO_INDEX) {
            keys[count++] = (struct placed_number){depths[i], i};
        }
    }
    bool is_added = sort_placed_numbers(content->arena->budget, keys, count);
    for (size_t first = 0, end = 0; is_added && first < count; first = end) {
        while (end < count && keys[end].value == keys[first].value) {
            end++;
        }
        is_added = add_level(content, tree, &keys[first], end - first);
    }
    return is_added;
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
