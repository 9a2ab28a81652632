/* A contextual profile in memory. Its trees lie in one list, so nothing has to recurse. */
#ifndef CODECS_CONTEXTUAL_MODEL_H
#define CODECS_CONTEXTUAL_MODEL_H

#include "codecs/base/numbers.h"
#include "codecs/report/context.h"

/* Named for the first release that writes it. YAML has the last two. */
enum contextual_form { FORM_UNKNOWN = 0, FORM_OF_19 = 19, FORM_OF_20 = 20, FORM_OF_21 = 21 };

/* In the order in which siblings are written. */
enum contextual_role {
    ROLE_ROOT,
    ROLE_FLAT,      /* a function that ran under no root */
    ROLE_UNHANDLED, /* one that ran under a root, but got no context */
    ROLE_CALLEE,
    ROLE_COUNT
};

struct contextual_node {
    enum contextual_role role;
    uint32_t call_site; /* of a callee */
    size_t parent;      /* an earlier node, or NO_INDEX */
    size_t depth;       /* the number of nodes above it */
    uint64_t guid;
    uint64_t total_entry_count; /* of a root; where a form lacks it, the entry count stands in */
    struct numbers counters;
    uint64_t offset;
};

struct contextual_model {
    /* Except in a dump or YAML that was just read, each node is followed by all that is below it.
     */
    LIST(struct contextual_node) nodes;

    enum contextual_form form;
    /* Of a bitstream: what its sections hold, in order. A section may be empty. */
    enum contextual_role sections[2];
    size_t section_count;
};

static inline uint64_t entry_count_of(const struct contextual_node *node)
{
    return node->counters.count > 0 ? node->counters.items[0] : 0;
}

/* Appends a node whose values are still to come, and gives its index. NO_INDEX, with the budget
 * exhausted, if it is too deep or memory ran out. */
size_t contextual_add_node(struct context *context, struct contextual_model *model,
                           enum contextual_role role, size_t parent, uint64_t offset);

/* False, with a finding, if the index is past the limit. */
MUST_USE bool contextual_set_call_site(struct context *context, struct contextual_node *node,
                                       uint32_t index);

/* Makes the node the place that findings cite. */
void now_at_contextual_node(struct context *context, const struct contextual_model *model,
                            size_t index);

#endif
