#include "codecs/contextual/model.h"

size_t contextual_add_node(struct context *context, struct contextual_model *model,
                           enum contextual_role role, size_t parent, uint64_t offset)
{
    const size_t depth = parent != NO_INDEX ? model->nodes.items[parent].depth + 1 : 0;
    const struct contextual_node node = {
        .role = role, .parent = parent, .depth = depth, .offset = offset};
    if (!may_nest(context, depth) || !LIST_PUSH(context->arena, &model->nodes, node)) {
        return NO_INDEX;
    }
    return model->nodes.count - 1;
}

bool contextual_set_call_site(struct context *context, struct contextual_node *node, uint32_t index)
{
    enum { CALL_SITES_PER_LEVEL = 100 };
    const uint64_t levels = context->budget->limit[RESOURCE_NESTING];
    if (index / CALL_SITES_PER_LEVEL >= levels) {
        report(context, RULE_LIMIT_CALL_SITES, node->offset,
               "a call site has the index %u; expected less than %" PRIu64
               ", as --max-nesting sets",
               index, levels * CALL_SITES_PER_LEVEL);
        return false;
    }
    node->call_site = index;
    return true;
}

void now_at_contextual_node(struct context *context, const struct contextual_model *model,
                            size_t index)
{
    now_at(context, 0, model->nodes.items[index].role == ROLE_FLAT ? "flat" : "contexts");
    now_at_item(context, 1, "functions", index);
}
