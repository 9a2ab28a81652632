#include "validators/contextual/validate.h"

#include "codecs/contextual/bitstream/file.h"
#include "codecs/contextual/order.h"
#include "codecs/contextual/yaml/file.h"
#include "codecs/llvm/expansion.h"

static void check_duplicates(struct context *context, const struct contextual_model *model,
                             const struct sibling *siblings)
{
    static const char *const places[ROLE_COUNT] = {[ROLE_ROOT] = "among the roots",
                                                   [ROLE_FLAT] = "among the flat profiles",
                                                   [ROLE_UNHANDLED] =
                                                       "among the root's unhandled functions",
                                                   [ROLE_CALLEE] = "at one call site"};
    for (size_t i = 1; i < model->nodes.count; i++) {
        if (compare_places(&siblings[i - 1], &siblings[i]) == 0) {
            const struct contextual_node *node = &model->nodes.items[siblings[i].index];
            now_at_contextual_node(context, model, siblings[i].index);
            report(context, RULE_CONTEXTUAL_DUPLICATE, node->offset,
                   "the GUID %" PRIu64 " is twice %s", node->guid, places[node->role]);
        }
    }
}

/* LLVM keeps a list for each call site up to the last, and its YAML indents every line by depth. */
static void charge_nodes(struct context *context, const struct contextual_model *model,
                         const struct sibling *siblings)
{
    enum { INDENT_PER_LEVEL = 6, LINES_PER_NODE = 3 };
    for (size_t i = 0; i < model->nodes.count; i++) {
        const struct contextual_node *node = &model->nodes.items[siblings[i].index];
        const bool is_last = i + 1 == model->nodes.count ||
                             siblings[i + 1].parent_plus_1 != siblings[i].parent_plus_1;
        const uint64_t lines =
            LINES_PER_NODE + node->counters.count + (is_last ? node->call_site : 0);
        charge_expansion(context,
                         lines * (EXPANSION_OF_COUNTER + INDENT_PER_LEVEL * (uint64_t)node->depth));
    }
}

static void check_node(struct context *context, const struct contextual_node *node,
                       const struct contextual_node *first_of_guid)
{
    if (node->counters.count == 0) {
        report(context, RULE_CONTEXTUAL_NO_COUNTERS, node->offset,
               "the GUID %" PRIu64 " has no counters; expected at least 1", node->guid);
    } else if (first_of_guid->counters.count != node->counters.count &&
               first_of_guid->counters.count > 0) {
        report(context, RULE_CONTEXTUAL_COUNTER_COUNT, node->offset,
               "the GUID %" PRIu64 " has %zu counters here, but %zu at offset %" PRIu64, node->guid,
               node->counters.count, first_of_guid->counters.count, first_of_guid->offset);
    }
    if (node == first_of_guid && is_reserved_key(node->guid)) {
        report(context, RULE_CONTEXTUAL_RESERVED_GUID, node->offset, "the GUID is 0x%" PRIx64,
               node->guid);
    }
    const bool is_dropped =
        (node->role == ROLE_ROOT && node->total_entry_count == 0) ||
        ((node->role == ROLE_ROOT || node->role == ROLE_CALLEE) && entry_count_of(node) == 0);
    if (context->format.is_text && node->counters.count > 0 && is_dropped) {
        report(context, RULE_CONTEXTUAL_NEVER_ENTERED, node->offset,
               "the GUID %" PRIu64 " has %s of 0", node->guid,
               entry_count_of(node) == 0 ? "an entry count" : "a total");
    }
}

static void describe_nodes(struct context *context, const struct contextual_model *model,
                           size_t function_count)
{
    uint64_t counts[ROLE_COUNT] = {0};
    uint64_t counters = 0;
    uint64_t deepest = 0;
    for (size_t i = 0; i < model->nodes.count; i++) {
        const struct contextual_node *node = &model->nodes.items[i];
        counts[node->role]++;
        counters += node->counters.count;
        keep_larger(&deepest, node->role == ROLE_CALLEE ? node->depth : 0);
    }
    describe_total(context, "functions", function_count);
    describe_total(context, "roots", counts[ROLE_ROOT]);
    describe_total(context, "contexts", counts[ROLE_ROOT] + counts[ROLE_CALLEE]);
    describe_total(context, "unhandled", counts[ROLE_UNHANDLED]);
    describe_total(context, "flat", counts[ROLE_FLAT]);
    describe_total(context, "counters", counters);
    describe_total(context, "max_depth", deepest);
}

static void check_model(struct context *context, const struct contextual_model *model)
{
    const struct sibling *siblings = contextual_siblings(context->arena, model, RISING_GUIDS);
    if (!siblings) {
        return;
    }
    charge_nodes(context, model, siblings);
    check_duplicates(context, model, siblings);
    struct key_map firsts = key_map_in(context->arena, context->hash_seed);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const size_t first = key_map_add(&firsts, model->nodes.items[i].guid, i);
        if (first == NO_INDEX) {
            return;
        }
        now_at_contextual_node(context, model, i);
        check_node(context, &model->nodes.items[i], &model->nodes.items[first]);
        if (first == i && context->facts.wants_shapes) {
            const struct function_shape shape = {
                .name_hash = model->nodes.items[i].guid,
                .counters = (uint32_t)model->nodes.items[i].counters.count};
            (void)LIST_PUSH(context->kept, &context->facts.shapes, shape);
        }
    }
    now_at_whole_file(context);
    if (model->nodes.count == 0) {
        context->facts.is_empty = true;
        report(context, RULE_CONTEXTUAL_NO_PROFILES, 0, "the profile holds no functions");
    }
    describe_nodes(context, model, firsts.count);
}

void contextual_validate_bitstream(struct context *context)
{
    struct contextual_model model = {0};
    if (contextual_take_bitstream(context, &model)) {
        check_model(context, &model);
    }
}

void contextual_validate_yaml(struct context *context)
{
    struct contextual_model model = {0};
    if (contextual_take_yaml(context, &model)) {
        check_model(context, &model);
    }
}
