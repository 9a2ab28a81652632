/* Rebuilds a model's stacks from their tree. Each node goes to the last stack that passes through
 * it, so that every other one gets there by a jump forward. */
#include "codecs/digest/blake3.h"
#include "codecs/memprof/stack_tree.h"
#include "codecs/memprof/transform/fit.h"

struct place {
    size_t depth;
    size_t stack; /* that ends here, plus 1 */
    size_t owner; /* the node where that stack ends, plus 1 */
    size_t node;  /* in the new model */
};

static void find_owners(const struct stack_tree *tree, struct place *places)
{
    for (size_t leaf = tree->nodes.count; leaf-- > 0;) {
        for (size_t at = leaf; places[leaf].stack != 0 && at != NO_INDEX && places[at].owner == 0;
             at = tree->nodes.items[at].caller) {
            places[at].owner = leaf + 1;
        }
    }
}

static bool add_stacks(struct memprof_model *model, const struct stack_tree *tree,
                       struct place *places)
{
    for (size_t leaf = 0; leaf < tree->nodes.count; leaf++) {
        const size_t caller = tree->nodes.items[leaf].caller;
        places[leaf].depth = caller != NO_INDEX ? places[caller].depth + 1 : 1;
        if (places[leaf].stack == 0) {
            continue;
        }
        const struct stack stack = {.length = places[leaf].depth};
        struct stored_stack stored = {0};
        for (size_t at = leaf; at != NO_INDEX && places[at].owner == leaf + 1;
             at = tree->nodes.items[at].caller) {
            places[at].node = model->content.nodes.count++;
            stored.own++;
        }
        places[leaf].stack = add_stored_stack(model, stack, stored) + 1;
    }
    return !model->content.arena->budget->exhausted;
}

static void link_nodes(struct memprof_model *model, const struct stack_tree *tree,
                       const struct place *places)
{
    for (size_t at = 0; at < tree->nodes.count; at++) {
        const struct stack_node node = tree->nodes.items[at];
        model->content.nodes.items[places[at].node] = (struct stack_node){
            node.frame, node.caller != NO_INDEX ? places[node.caller].node : NO_INDEX};
        if (places[at].stack != 0) {
            model->content.stacks.items[places[at].stack - 1].leaf = places[at].node;
        }
    }
}

/* As LLVM 20 and later make them. To older readers too they are only keys. */
static void assign_ids(struct context *context, struct memprof_model *model)
{
    struct writer bytes = writer_in(model->content.arena);
    for (size_t i = 0; i < model->content.frames.count; i++) {
        bytes.size = 0;
        write_frame(&bytes, &model->content.frames.items[i]);
        (void)LIST_PUSH(model->content.arena, &model->layout.frame_ids,
                        blake3_hash(writer_bytes(&bytes)));
    }
    for (size_t i = 0;
         i < model->content.stacks.count && stack_form_of(model->layout.version) == STACK_ID; i++) {
        if (spend_work(context, 8 * (uint64_t)model->content.stacks.items[i].length)) {
            bytes.size = 0;
            write_frame_ids(&bytes, model, i);
            model->layout.stacks.items[i].id = blake3_hash(writer_bytes(&bytes));
        }
    }
}

bool share_stacks(struct context *context, struct memprof_model *model)
{
    struct stack_tree tree;
    if (!stack_tree_of(&model->content, &tree)) {
        return false;
    }
    struct place *places = arena_alloc(model->content.arena, tree.nodes.count, sizeof *places);
    if (!places) {
        return false;
    }
    bool has_empty_stack = false;
    for (size_t i = 0; i < model->content.sites.count; i++) {
        struct site *site = &model->content.sites.items[i];
        site->stack = leaf_in_tree(&model->content, &tree, site);
        if (site->stack != NO_INDEX) {
            places[site->stack].stack = 1;
        } else {
            has_empty_stack = true;
        }
    }

    /* The tree has no more frames or nodes than the model, so they fit in its place. */
    model->content.frames.count = tree.frames.count;
    for (size_t i = 0; i < tree.frames.count; i++) {
        model->content.frames.items[i] = tree.frames.items[i];
    }
    model->content.nodes.count = 0;
    model->content.stacks.count = 0;
    model->layout.stacks.count = 0;
    model->layout.frame_ids.count = 0;
    find_owners(&tree, places);
    if ((has_empty_stack &&
         add_stored_stack(model, empty_stack(), (struct stored_stack){0}) == NO_INDEX) ||
        !add_stacks(model, &tree, places)) {
        return false;
    }
    link_nodes(model, &tree, places);
    for (size_t i = 0; i < model->content.sites.count; i++) {
        size_t *stack = &model->content.sites.items[i].stack;
        *stack = *stack != NO_INDEX ? places[*stack].stack - 1 : 0;
    }
    if (stack_form_of(model->layout.version) != RADIX_INDEX) {
        assign_ids(context, model);
    }
    return !context->budget->exhausted;
}
