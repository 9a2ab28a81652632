#include "codecs/contextual/fit.h"

/* What goes has nothing below it. */
static void keep_only_trees(struct fitting *fitting, struct contextual_model *model)
{
    size_t *places = arena_alloc(fitting->context->arena, model->nodes.count, sizeof *places);
    size_t count = 0;
    for (size_t i = 0; places && i < model->nodes.count; i++) {
        struct contextual_node node = model->nodes.items[i];
        note_losses(fitting, "flat profiles", node.role == ROLE_FLAT);
        note_losses(fitting, "unhandled functions", node.role == ROLE_UNHANDLED);
        note_losses(fitting, "totals that differ from a root's entry count",
                    node.role == ROLE_ROOT && node.total_entry_count != entry_count_of(&node));
        if (node.role == ROLE_ROOT || node.role == ROLE_CALLEE) {
            node.parent = node.parent != NO_INDEX ? places[node.parent] : NO_INDEX;
            places[i] = count;
            model->nodes.items[count++] = node;
        }
    }
    model->nodes.count = count;
}

void contextual_fit(struct fitting *fitting, struct contextual_model *model,
                    enum contextual_form form)
{
    model->form = form;
    model->section_count = 0;
    if (form != FORM_OF_21) {
        keep_only_trees(fitting, model);
    }
    for (size_t i = 0; form == FORM_OF_21 && i < model->nodes.count; i++) {
        const struct contextual_node *node = &model->nodes.items[i];
        if (node->parent == NO_INDEX && (model->section_count == 0 ||
                                         model->sections[model->section_count - 1] != node->role)) {
            assert(model->section_count < COUNT_OF(model->sections));
            model->sections[model->section_count++] = node->role;
        }
    }
}
