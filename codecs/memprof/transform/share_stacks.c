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
        struct stack stack = {.length = places[leaf].depth};
        for (size_t at = leaf; at != NO_INDEX && places[at].owner == leaf + 1;
             at = tree->nodes.items[at].caller) {
            places[at].node = model->nodes.count++;
            stack.own++;
        }
        places[leaf].stack = add_stack(model, stack) + 1;
    }
    return !model->arena->budget->exhausted;
}

static void link_nodes(struct memprof_model *model, const struct stack_tree *tree,
                       const struct place *places)
{
    for (size_t at = 0; at < tree->nodes.count; at++) {
        const struct stack_node node = tree->nodes.items[at];
        model->nodes.items[places[at].node] = (struct stack_node){
            node.frame, node.caller != NO_INDEX ? places[node.caller].node : NO_INDEX};
        if (places[at].stack != 0) {
            model->stacks.items[places[at].stack - 1].leaf = places[at].node;
        }
    }
}

/* As LLVM 20 and later make them. To older readers too they are only keys. */
static void assign_ids(struct context *context, struct memprof_model *model)
{
    struct writer bytes = writer_in(model->arena);
    for (size_t i = 0; i < model->frames.count; i++) {
        bytes.size = 0;
        write_frame(&bytes, &model->frames.items[i].frame);
        model->frames.items[i].id = blake3_hash(writer_bytes(&bytes));
    }
    for (size_t i = 0; i < model->stacks.count && stack_form_of(model->version) == STACK_ID; i++) {
        if (spend_work(context, 8 * (uint64_t)model->stacks.items[i].length)) {
            bytes.size = 0;
            write_frame_ids(&bytes, model, i);
            model->stacks.items[i].id = blake3_hash(writer_bytes(&bytes));
        }
    }
}

bool share_stacks(struct context *context, struct memprof_model *model)
{
    struct stack_tree tree;
    if (!stack_tree_of(model, &tree)) {
        return false;
    }
    struct place *places = arena_alloc(model->arena, tree.nodes.count, sizeof *places);
    if (!places) {
        return false;
    }
    bool has_empty_stack = false;
    for (size_t i = 0; i < model->sites.count; i++) {
        struct site *site = &model->sites.items[i];
        site->stack = leaf_in_tree(model, &tree, site);
        if (site->stack != NO_INDEX) {
            places[site->stack].stack = 1;
        } else {
            has_empty_stack = true;
        }
    }

    /* The tree has no more frames or nodes than the model, so they fit in its place. */
    model->frames.count = tree.frames.count;
    for (size_t i = 0; i < tree.frames.count; i++) {
        model->frames.items[i] = (struct model_frame){.frame = tree.frames.items[i]};
    }
    model->nodes.count = 0;
    model->stacks.count = 0;
    find_owners(&tree, places);
    if ((has_empty_stack && add_stack(model, empty_stack()) == NO_INDEX) ||
        !add_stacks(model, &tree, places)) {
        return false;
    }
    link_nodes(model, &tree, places);
    for (size_t i = 0; i < model->sites.count; i++) {
        size_t *stack = &model->sites.items[i].stack;
        *stack = *stack != NO_INDEX ? places[*stack].stack - 1 : 0;
    }
    if (stack_form_of(model->version) != RADIX_INDEX) {
        assign_ids(context, model);
    }
    return !context->budget.exhausted;
}
