/* The call stacks in one tree whose order depends only on the stacks themselves. The work follows
 * the number of nodes, not the total length of the stacks. */
#ifndef CODECS_MEMPROF_STACK_TREE_H
#define CODECS_MEMPROF_STACK_TREE_H

#include "codecs/memprof/content.h"

struct stack_tree {
    LIST(struct frame) frames;     /* sorted, without repeats */
    LIST(struct stack_node) nodes; /* unlike in a content, each after its caller */

    /* Where the content's frames and nodes went; NO_INDEX for those that no site uses. */
    size_t *frame;
    size_t *node;
};

/* False when the budget is exhausted. */
MUST_USE bool stack_tree_of(const struct memprof_content *content, struct stack_tree *tree);

/* NO_INDEX for an empty stack. */
static inline size_t leaf_in_tree(const struct memprof_content *content,
                                  const struct stack_tree *tree, const struct site *site)
{
    const size_t leaf = content->stacks.items[site->stack].leaf;
    return leaf != NO_INDEX ? tree->node[leaf] : NO_INDEX;
}

#endif
