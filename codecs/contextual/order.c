#include "codecs/contextual/order.h"

int compare_places(const struct sibling *a, const struct sibling *b)
{
    int order = compare_u64(a->parent_plus_1, b->parent_plus_1);
    order = order != 0 ? order : compare_u64(a->role, b->role);
    order = order != 0 ? order : compare_u64(a->call_site, b->call_site);
    return order != 0 ? order : compare_u64(a->guid_key, b->guid_key);
}

static int compare_siblings(const void *left, const void *right)
{
    const struct sibling *a = left;
    const struct sibling *b = right;
    const int order = compare_places(a, b);
    return order != 0 ? order : compare_u64(a->index, b->index);
}

struct sibling *contextual_siblings(struct arena *arena, const struct contextual_model *model,
                                    enum guid_order order)
{
    struct sibling *siblings = arena_alloc(arena, model->nodes.count, sizeof *siblings);
    if (!siblings) {
        return NULL;
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        const struct contextual_node *node = &model->nodes.items[i];
        const bool falls = order == FALLING_BELOW_ROOTS && node->parent != NO_INDEX;
        siblings[i] = (struct sibling){node->parent + 1, node->role, node->call_site,
                                       falls ? ~node->guid : node->guid, i};
    }
    sort_items(siblings, model->nodes.count, sizeof *siblings, compare_siblings);
    return siblings;
}

const uint64_t *contextual_sort(struct arena *arena, struct contextual_model *model,
                                enum guid_order order)
{
    const size_t count = model->nodes.count;
    const struct sibling *siblings = contextual_siblings(arena, model, order);
    struct contextual_node *sorted = arena_alloc(arena, count, sizeof *sorted);
    uint64_t *places = arena_alloc(arena, count, sizeof *places);
    size_t *below = arena_alloc(arena, count, sizeof *below);
    if (!siblings || !sorted || !places || !below) {
        return NULL;
    }
    for (size_t i = count; i-- > 0;) {
        const size_t parent = model->nodes.items[i].parent;
        if (parent != NO_INDEX) {
            below[parent] += 1 + below[i];
        }
    }
    /* A parent is earlier than its children, so it has its place before their turn comes. */
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t index = siblings[i].index;
        struct contextual_node node = model->nodes.items[index];
        if (node.parent != NO_INDEX) {
            node.parent = (size_t)places[node.parent];
            const bool is_first = siblings[i].parent_plus_1 != siblings[i - 1].parent_plus_1;
            next = is_first ? node.parent + 1 : next;
        }
        places[index] = next;
        sorted[next] = node;
        next += 1 + below[index];
    }
    model->nodes.items = sorted;
    model->nodes.capacity = count;
    return places;
}
