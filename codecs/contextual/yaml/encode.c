/* Lays the text out as llvm-ctxprof-util toYAML does. */
#include "codecs/contextual/yaml/file.h"

enum { VALUE_COLUMN = 17, WRAP_COLUMN = 70, STEP = 2 };

struct encoder {
    struct writer *writer;
    size_t line_start;
};

static size_t column(const struct encoder *encoder)
{
    return encoder->writer->size - encoder->line_start;
}

static void pad_to(struct encoder *encoder, size_t wanted)
{
    while (column(encoder) < wanted && !writer_failed(encoder->writer)) {
        write_u8(encoder->writer, ' ');
    }
}

static void start_line(struct encoder *encoder, size_t indent, const char *text)
{
    write_u8(encoder->writer, '\n');
    encoder->line_start = encoder->writer->size;
    pad_to(encoder, indent);
    write_string(encoder->writer, text);
}

static void write_number(struct encoder *encoder, size_t indent, uint64_t value)
{
    pad_to(encoder, indent + VALUE_COLUMN);
    write_decimal(encoder->writer, value);
}

static void write_counters(struct encoder *encoder, size_t indent, struct numbers counters)
{
    start_line(encoder, indent, "Counters:");
    pad_to(encoder, indent + VALUE_COLUMN);
    write_string(encoder->writer, "[ ");
    for (size_t i = 0; i < counters.count; i++) {
        write_string(encoder->writer, i > 0 ? ", " : "");
        if (column(encoder) > WRAP_COLUMN) {
            start_line(encoder, indent + VALUE_COLUMN + STEP, "");
        }
        write_decimal(encoder->writer, counters.items[i]);
    }
    write_string(encoder->writer, " ]");
}

/* `indent` is that of the node's keys, and `before` its previous sibling of the same role. */
static void start_callee(struct encoder *encoder, size_t indent, const struct contextual_node *node,
                         const struct contextual_node *before)
{
    const size_t site_indent = indent - STEP - STEP;
    if (before && before->call_site == node->call_site) {
        start_line(encoder, indent - STEP, "- ");
        return;
    }
    if (!before) {
        start_line(encoder, site_indent - STEP, "Callsites:");
    }
    for (uint32_t site = before ? before->call_site + 1 : 0;
         site < node->call_site && !writer_failed(encoder->writer); site++) {
        start_line(encoder, site_indent, "- [  ]");
    }
    start_line(encoder, site_indent, "- - ");
}

/* Writes what leads up to the node's first key, and gives the indent of its keys. */
static size_t start_node(struct encoder *encoder, enum contextual_form form,
                         const struct contextual_node *node, const struct contextual_node *before)
{
    static const char *const headings[ROLE_COUNT] = {
        [ROLE_ROOT] = "Contexts:", [ROLE_FLAT] = "FlatProfiles:", [ROLE_UNHANDLED] = "Unhandled:"};
    const size_t top = form == FORM_OF_21 ? STEP + STEP : STEP;
    if (node->role == ROLE_CALLEE) {
        const size_t indent = top + 3 * node->depth * STEP;
        start_callee(encoder, indent, node, before);
        return indent;
    }
    const size_t indent = top + 2 * node->depth * STEP;
    if (!before && form == FORM_OF_21) {
        start_line(encoder, indent - STEP - STEP, headings[node->role]);
    }
    start_line(encoder, indent - STEP, "- ");
    return indent;
}

/* The node before it at its depth is the last of those that the previous node is in. Over a whole
 * list, each node is passed once. */
static const struct contextual_node *previous_sibling(const struct contextual_model *model,
                                                      size_t index)
{
    const struct contextual_node *node = &model->nodes.items[index];
    const struct contextual_node *before = index > 0 ? node - 1 : NULL;
    while (before && before->depth > node->depth) {
        before = &model->nodes.items[before->parent];
    }
    return before && before->depth == node->depth && before->role == node->role ? before : NULL;
}

void contextual_write_yaml(const struct contextual_model *model, struct writer *writer)
{
    struct encoder encoder = {.writer = writer};
    if (model->nodes.count == 0) {
        write_string(writer, model->form == FORM_OF_21 ? "{}" : "[]");
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        const struct contextual_node *node = &model->nodes.items[i];
        const size_t indent = start_node(&encoder, model->form, node, previous_sibling(model, i));
        write_string(writer, "Guid:");
        write_number(&encoder, indent, node->guid);
        if (node->role == ROLE_ROOT && model->form == FORM_OF_21) {
            start_line(&encoder, indent, "TotalRootEntryCount: ");
            write_number(&encoder, indent, node->total_entry_count);
        }
        write_counters(&encoder, indent, node->counters);
    }
    write_u8(writer, '\n');
}
