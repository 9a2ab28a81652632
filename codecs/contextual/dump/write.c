#include "codecs/contextual/dump/dump.h"
#include "codecs/contextual/order.h"

static struct node *add_function(struct node *list, const struct contextual_node *node)
{
    struct node *map = add_map(list, NULL);
    add_number(map, "guid", node->guid);
    add_numbers(map, "counters", node->counters.items, node->counters.count);
    return map;
}

static void add_content(struct arena *arena, const struct contextual_model *sorted,
                        struct node *content)
{
    add_text(content, "family", "contextual");
    struct node *contexts = add_array(content, "contexts");
    struct node *flat = add_array(content, "flat");
    struct node *unhandled = NULL;
    size_t *numbers = arena_alloc(arena, sorted->nodes.count, sizeof *numbers);
    size_t count = 0;
    for (size_t i = 0; numbers && i < sorted->nodes.count; i++) {
        const struct contextual_node *node = &sorted->nodes.items[i];
        if (node->role == ROLE_FLAT || node->role == ROLE_UNHANDLED) {
            add_function(node->role == ROLE_FLAT ? flat : unhandled, node);
            continue;
        }
        struct node *map = add_function(contexts, node);
        numbers[i] = count++;
        if (node->role == ROLE_ROOT) {
            add_number(map, "total_entry_count", node->total_entry_count);
            unhandled = add_array(map, "unhandled");
        } else {
            add_number(map, "caller", numbers[node->parent]);
            add_number(map, "call_site", node->call_site);
        }
    }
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
