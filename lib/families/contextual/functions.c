#include "lib/families/contextual/functions.h"

#include "codecs/contextual/model.h"

struct lister {
    struct context *context;
    struct binary_names *names;
    struct function_list *list;
    struct key_map functions;
    struct key_map contexts;
    LIST(uint64_t *) counters; /* of each function of the list */
};

/* The place of the node's function in the list. NO_INDEX when memory ran out. */
static size_t enter_function(struct lister *lister, const struct contextual_node *node)
{
    struct context *context = lister->context;
    const size_t count = node->counters.count;
    const size_t index = key_map_add(&lister->functions, scatter_widely(node->guid, 0) ^ count,
                                     lister->counters.count);
    if (index != lister->counters.count) {
        return index;
    }
    uint64_t *counters = arena_alloc(context->kept, count, sizeof *counters);
    const struct listed_function function = {
        .shown = {.name = printable_guid(lister->names, node->guid),
                  .guid = node->guid,
                  .counters = counters,
                  .counter_count = count},
        .id = node->guid,
        .shape = count};
    return counters && LIST_PUSH(context->arena, &lister->counters, counters) &&
                   LIST_PUSH(context->kept, &lister->list->functions, function)
               ? index
               : NO_INDEX;
}

static void add_to_context(struct lister *lister, uint64_t key, uint64_t count)
{
    struct function_list *list = lister->list;
    const size_t index = key_map_add(&lister->contexts, key, list->contexts.count);
    if (index < list->contexts.count) {
        add_saturating(&list->contexts.items[index].count, count);
    } else {
        (void)LIST_PUSH(lister->context->kept, &list->contexts,
                        (struct listed_context){key, count});
    }
}

static void add_node(struct lister *lister, const struct contextual_node *node, uint64_t path)
{
    const size_t index = enter_function(lister, node);
    for (size_t i = 0; index != NO_INDEX && i < node->counters.count; i++) {
        struct listed_function *function = &lister->list->functions.items[index];
        uint64_t *sum = &lister->counters.items[index][i];
        const uint64_t count = node->counters.items[i];
        if (count > 0) {
            add_saturating(sum, count);
            add_saturating(&function->shown.total, count);
            keep_larger(&function->shown.hotness, *sum);
            function->ran = true;
            add_to_context(lister, scatter_widely(path, node->counters.count) ^ i, count);
        }
    }
}

void list_contextual_functions(struct context *context, void *erased, struct binary_names *names,
                               struct function_list *list)
{
    const struct contextual_model *model = erased;
    const struct key_map empty = key_map_in(context->arena, context->hash_seed);
    struct lister lister = {
        .context = context, .names = names, .list = list, .functions = empty, .contexts = empty};
    /* For each node, a hash of the calls that lead to it. */
    uint64_t *paths = arena_alloc(context->arena, model->nodes.count, sizeof *paths);
    list->unit = "counts by calling context";
    list->is_by_context = true;
    for (size_t i = 0; paths && i < model->nodes.count && !context->budget->exhausted; i++) {
        const struct contextual_node *node = &model->nodes.items[i];
        const uint64_t callers = node->parent != NO_INDEX ? paths[node->parent] : 0;
        paths[i] = scatter_widely(scatter_widely(node->guid, callers),
                                  (uint64_t)node->role << 32 | node->call_site);
        add_node(&lister, node, paths[i]);
    }
}
