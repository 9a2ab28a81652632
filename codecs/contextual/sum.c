#include "codecs/contextual/sum.h"

struct node_key {
    uint64_t parent;
    uint64_t guid;
    uint32_t role;
    uint32_t call_site;
};

void contextual_sum_init(struct contextual_sum *sum, struct summing *summing)
{
    *sum = (struct contextual_sum){
        .summing = summing,
        .node_keys = interner_in(summing->arena, summing->hash_seed),
    };
}

static uint64_t largest_count(const struct contextual_model *model)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < model->nodes.count; i++) {
        const struct contextual_node *node = &model->nodes.items[i];
        keep_larger(&largest, node->total_entry_count);
        for (size_t n = 0; n < node->counters.count; n++) {
            keep_larger(&largest, node->counters.items[n]);
        }
    }
    return largest;
}

/* The node's place in the sum, where its parent already is. NO_INDEX when memory ran out. */
static size_t enter_node(struct contextual_sum *sum, struct contextual_node node)
{
    struct arena *arena = sum->summing->arena;
    const struct node_key key = {node.parent, node.guid, node.role, node.call_site};
    const size_t place = intern_copy(&sum->node_keys, &key, sizeof key);
    if (place != sum->model.nodes.count) {
        return place;
    }
    node.offset = 0;
    node.total_entry_count = 0;
    node.counters.items = arena_alloc(arena, node.counters.count, sizeof(uint64_t));
    const bool entered = node.counters.items && LIST_PUSH(arena, &sum->model.nodes, node);
    return entered ? place : NO_INDEX;
}

static void add_count(struct summing *summing, uint64_t *sum, uint64_t count, uint64_t weight)
{
    if (!add_weighted(sum, count, weight, UINT64_MAX)) {
        note_saturation(summing, (struct bytes){0});
    }
}

bool contextual_sum_add(struct contextual_sum *sum, struct context *context,
                        const struct contextual_model *model, uint64_t weight)
{
    size_t *places = arena_alloc(context->arena, model->nodes.count, sizeof *places);
    if (!places || !expect_real_count(context, largest_count(model))) {
        return false;
    }
    sum->model.form = model->form > sum->model.form ? model->form : sum->model.form;
    for (size_t i = 0; i < model->nodes.count; i++) {
        struct contextual_node node = model->nodes.items[i];
        node.parent = node.parent != NO_INDEX ? places[node.parent] : NO_INDEX;
        places[i] = enter_node(sum, node);
        if (places[i] == NO_INDEX) {
            break;
        }
        struct contextual_node *summed = &sum->model.nodes.items[places[i]];
        add_count(sum->summing, &summed->total_entry_count, node.total_entry_count, weight);
        assert(summed->counters.count == node.counters.count);
        for (size_t n = 0; n < node.counters.count; n++) {
            add_saturating(&sum->summing->input_total, node.counters.items[n]);
            add_count(sum->summing, &summed->counters.items[n], node.counters.items[n], weight);
        }
    }
    return true;
}
