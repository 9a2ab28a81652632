/* The order of the nodes of a contextual profile. */
#ifndef CODECS_CONTEXTUAL_ORDER_H
#define CODECS_CONTEXTUAL_ORDER_H

#include "codecs/contextual/model.h"

enum guid_order {
    RISING_GUIDS,       /* as LLVM's reader keeps them, and as dumps and YAML have them */
    FALLING_BELOW_ROOTS /* as llvm-ctxprof-util writes a bitstream from that YAML */
};

/* What tells a node from the others of its parent. */
struct sibling {
    size_t parent_plus_1;
    enum contextual_role role;
    uint32_t call_site;
    uint64_t guid_key;
    size_t index;
};

/* One for each node, sorted by their fields. NULL when memory ran out. */
struct sibling *contextual_siblings(struct arena *arena, const struct contextual_model *model,
                                    enum guid_order order);

/* 0 if the two claim the same place. */
int compare_places(const struct sibling *a, const struct sibling *b);

/* Gives the model a new list of nodes in that order, each followed by all that is below it.
 * Returns where each old node went, or NULL when memory ran out. */
const uint64_t *contextual_sort(struct arena *arena, struct contextual_model *model,
                                enum guid_order order);

#endif
