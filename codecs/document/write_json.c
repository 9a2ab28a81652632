/* Written here because JSON libraries for C refuse numbers above 2^63 and names that are not
 * UTF-8, and profiles hold both. */
#include "codecs/document/node.h"
#include "codecs/report/escape.h"

/* The longest start of the text that stands for itself. */
static struct reader read_plain(struct reader *text)
{
    size_t size = 0;
    for (uint8_t byte = peek_u8(text);
         byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '#';) {
        byte = peek_at(text, ++size);
    }
    return read_span(text, size);
}

void write_json_text(struct writer *writer, struct bytes text)
{
    write_u8(writer, '"');
    struct reader reader = reader_over(text, 0);
    for (;;) {
        write_bytes(writer, reader_bytes(read_plain(&reader)));
        if (reader.left == 0) {
            break;
        }
        struct reader start = reader;
        const uint32_t code_point = read_utf8(&reader);
        if (needs_escape(code_point) || starts_log_command(start, '"')) {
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

static void open_container(struct writer *writer, bool is_map, size_t count)
{
    (void)count;
    write_u8(writer, is_map ? '{' : '[');
}

static void begin_item(struct writer *writer, bool is_first, struct bytes key)
{
    if (!is_first) {
        write_u8(writer, ',');
        write_u8(writer, ' ');
    }
    if (key.size > 0) {
        write_json_text(writer, key);
        write_u8(writer, ':');
        write_u8(writer, ' ');
    }
}

static void close_container(struct writer *writer, bool is_map)
{
    write_u8(writer, is_map ? '}' : ']');
}

static void write_other(struct writer *writer, const struct node *node)
{
    if (node->kind == NODE_NULL) {
        write_string(writer, "null");
    } else if (node->kind == NODE_BOOL) {
        write_string(writer, node->number ? "true" : "false");
    } else if (node->kind == NODE_TEXT) {
        write_json_text(writer, node->bytes);
    } else if (node->kind == NODE_NAME) {
        write_json_name(writer, node->bytes);
    } else {
        write_json_hex(writer, node->bytes);
    }
}

const struct syntax json_syntax = {
    .open = open_container,
    .begin_item = begin_item,
    .close = close_container,
    .write_number = write_decimal,
    .write_other = write_other,
    .ending = "\n",
};
