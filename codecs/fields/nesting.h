/* Keeps a decoder's place in a tree whose nodes announce their number of children. The stack is
 * in the arena, so no file and no limit can overflow the machine's. */
#ifndef CODECS_FIELDS_NESTING_H
#define CODECS_FIELDS_NESTING_H

#include "codecs/report/context.h"

struct nesting {
    LIST(uint32_t) children_left; /* of each open node */
};

static inline size_t nesting_open_count(const struct nesting *nesting)
{
    return nesting->children_left.count;
}

/* Fails by exhausting the budget. */
static inline void nesting_open(struct context *context, struct nesting *nesting, uint32_t children)
{
    if (may_nest(context, nesting_open_count(nesting))) {
        (void)LIST_PUSH(context->arena, &nesting->children_left, children);
    }
}

/* True if a child of the innermost open node comes next. Otherwise that node is closed. */
static inline bool nesting_next_child(struct nesting *nesting)
{
    uint32_t *left = &nesting->children_left.items[nesting->children_left.count - 1];
    if (*left == 0) {
        nesting->children_left.count--;
        return false;
    }
    --*left;
    return true;
}

#endif
