#include "codecs/contextual/dump/dump.h"
#include "codecs/contextual/order.h"

static struct node *add_function(struct node *list, const struct contextual_node *node)
{
    struct node *map = add_map(list, NULL);
    add_number(map, "guid", node->guid);
    add_numbers(map, "counters", node->counters.items, node->counters.count);
    return map;
}

struct sorted_nodes {
    const struct contextual_node *nodes;
    const size_t *numbers; /* of the contexts among them */
};

static bool is_context(const struct contextual_node *node)
{
    return node->role == ROLE_ROOT || node->role == ROLE_CALLEE;
}

/* A root's unhandled functions come right after it. */
static void produce_contexts(struct node *array, const void *source, size_t count)
{
    const struct sorted_nodes *sorted = source;
    struct node *unhandled = NULL;
    for (const struct contextual_node *node = sorted->nodes; count-- > 0; node++) {
        if (node->role == ROLE_UNHANDLED) {
            add_function(unhandled, node);
        } else if (node->role == ROLE_ROOT) {
            struct node *map = add_function(array, node);
            add_number(map, "total_entry_count", node->total_entry_count);
            unhandled = add_array(map, "unhandled");
        } else if (node->role == ROLE_CALLEE) {
            struct node *map = add_function(array, node);
            add_number(map, "caller", sorted->numbers[node->parent]);
            add_number(map, "call_site", node->call_site);
        }
    }
}

static void produce_flat(struct node *array, const void *source, size_t count)
{
    const struct contextual_node *nodes = source;
    for (size_t i = 0; i < count; i++) {
        if (nodes[i].role == ROLE_FLAT) {
            add_function(array, &nodes[i]);
        }
    }
}

static void add_content(struct arena *arena, const struct contextual_model *sorted,
                        struct node *content)
{
    const size_t count = sorted->nodes.count;
    size_t *numbers = arena_alloc(arena, count, sizeof *numbers);
    for (size_t i = 1; numbers && i < count; i++) {
        numbers[i] = numbers[i - 1] + is_context(&sorted->nodes.items[i - 1]);
    }
    const struct sorted_nodes source = {sorted->nodes.items, numbers};
    add_text(content, "family", "contextual");
    add_stream(content, "contexts", produce_contexts, arena_copy(arena, &source, 1, sizeof source),
               count);
    add_stream(content, "flat", produce_flat, sorted->nodes.items, count);
}

void contextual_dump(struct arena *arena, const struct contextual_model *model,
                     struct node *content, struct node *layout)
{
    struct contextual_model sorted = *model;
    const uint64_t *places = contextual_sort(arena, &sorted, RISING_GUIDS);
    if (!places) {
        return;
    }
    add_content(arena, &sorted, content);
    add_number(layout, "first_writer", model->form);
    struct node *sections = add_array(layout, "sections");
    for (size_t i = 0; i < model->section_count; i++) {
        add_text(sections, NULL, model->sections[i] == ROLE_ROOT ? "contexts" : "flat");
    }
    add_numbers(layout, "order", places, model->nodes.count);
}
