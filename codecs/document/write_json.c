/* Written here because JSON libraries for C refuse numbers above 2^63 and names that are not
 * UTF-8, and profiles hold both. */
#include "codecs/document/tree.h"
#include "codecs/report/escape.h"

void write_json_text(struct writer *writer, struct bytes text)
{
    write_u8(writer, '"');
    struct reader reader = reader_over(text, 0);
    while (reader.left > 0) {
        struct reader start = reader;
        const uint32_t code_point = read_utf8(&reader);
        if (needs_escape(code_point)) {
            write_string(writer, "\\u");
            write_hex(writer, code_point, 4);
            continue;
        }
        if (code_point == '"' || code_point == '\\') {
            write_u8(writer, '\\');
        }
        write_bytes(writer, reader_bytes(read_span(&start, start.left - reader.left)));
    }
    write_u8(writer, '"');
}

static void write_json_hex(struct writer *writer, struct bytes bytes)
{
    write_u8(writer, '"');
    for (struct reader reader = reader_over(bytes, 0); reader.left > 0;) {
        write_hex(writer, read_u8(&reader), 2);
    }
    write_u8(writer, '"');
}

static void write_json_name(struct writer *writer, struct bytes name)
{
    if (is_utf8(name)) {
        write_json_text(writer, name);
        return;
    }
    write_string(writer, "{\"hex\": ");
    write_json_hex(writer, name);
    write_u8(writer, '}');
}

static void write_json_numbers(struct writer *writer, const uint64_t *numbers, size_t count)
{
    write_u8(writer, '[');
    for (size_t i = 0; i < count; i++) {
        write_string(writer, i > 0 ? ", " : "");
        write_decimal(writer, numbers[i]);
    }
    write_u8(writer, ']');
}

/* NOLINTNEXTLINE(misc-no-recursion): the code that builds a document fixes its depth */
static void write_json_value(struct writer *writer, const struct node *node)
{
    switch (node->kind) {
    case NODE_NULL:
        write_string(writer, "null");
        break;
    case NODE_BOOL:
        write_string(writer, node->number ? "true" : "false");
        break;
    case NODE_NUMBER:
        write_decimal(writer, node->number);
        break;
    case NODE_NUMBERS:
        write_json_numbers(writer, node->numbers.items, node->numbers.count);
        break;
    case NODE_TEXT:
        write_json_text(writer, node->bytes);
        break;
    case NODE_NAME:
        write_json_name(writer, node->bytes);
        break;
    case NODE_BLOB:
        write_json_hex(writer, node->bytes);
        break;
    case NODE_ARRAY:
    case NODE_MAP:
        write_u8(writer, node->kind == NODE_MAP ? '{' : '[');
        for (const struct node *child = node->children.first; child; child = child->next) {
            if (child->key) {
                write_json_text(writer, bytes_of_string(child->key));
                write_string(writer, ": ");
            }
            write_json_value(writer, child);
            write_string(writer, child->next ? ", " : "");
        }
        write_u8(writer, node->kind == NODE_MAP ? '}' : ']');
        break;
    }
}

void write_json(struct writer *writer, const struct node *root)
{
    write_json_value(writer, root);
    write_u8(writer, '\n');
}
