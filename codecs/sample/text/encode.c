#include "codecs/sample/model.h"
#include "codecs/sample/spelling.h"
#include "codecs/sample/text/text.h"

static void write_indent(struct writer *writer, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        write_u8(writer, ' ');
    }
}

static void write_location(struct writer *writer, struct sample_location location)
{
    spell_location(writer, location);
    write_string(writer, ": ");
}

static void write_named(struct writer *writer, const struct sample_model *model,
                        const struct sample_node *node)
{
    write_bytes(writer, model->tables.names.items[node->name]);
    write_u8(writer, ':');
    write_decimal(writer, node->value);
}

static void write_node(struct writer *writer, const struct sample_model *model,
                       const struct sample_node *node)
{
    switch (node->kind) {
    case SAMPLE_FUNCTION:
        write_named(writer, model, node);
        write_u8(writer, ':');
        write_decimal(writer, node->head);
        break;
    case SAMPLE_INLINEE:
        write_location(writer, node->location);
        write_named(writer, model, node);
        break;
    case SAMPLE_LINE:
        write_location(writer, node->location);
        write_decimal(writer, node->value);
        break;
    case SAMPLE_CALL:
        write_u8(writer, ' ');
        write_named(writer, model, node);
        break;
    case SAMPLE_VTABLE_SITE:
        write_location(writer, node->location);
        write_string(writer, TEXT_VTABLES);
        break;
    case SAMPLE_VTABLE:
        write_named(writer, model, node);
        write_u8(writer, ' ');
        break;
    case SAMPLE_CHECKSUM:
    case SAMPLE_ATTRIBUTES:
        write_string(writer, node->kind == SAMPLE_CHECKSUM ? TEXT_CHECKSUM : TEXT_ATTRIBUTES);
        write_u8(writer, ' ');
        write_decimal(writer, node->value);
        break;
    default:
        write_string(writer, TEXT_FLAT);
    }
}

/* At the very start of a file, an odd name could pass for a byte-order mark or another format. */
static bool needs_lead_in(struct bytes first_name)
{
    struct reader name = reader_over(first_name, 0);
    const uint8_t first = read_u8(&name);
    return first < '0' || first > 'z';
}

void sample_text_encode(struct context *context, const struct sample_model *model,
                        struct writer *writer)
{
    (void)context;
    for (size_t i = 0; i < model->profiles.nodes.count && !writer_failed(writer); i++) {
        const struct sample_node *node = &model->profiles.nodes.items[i];
        if (node->kind != SAMPLE_CALL && node->kind != SAMPLE_VTABLE) {
            if (i > 0 || needs_lead_in(model->tables.names.items[node->name])) {
                write_u8(writer, '\n');
            }
            write_indent(writer, sample_is_body(node->kind) ? node->depth : node->depth + 1);
        }
        write_node(writer, model, node);
    }
    write_u8(writer, '\n');
}
