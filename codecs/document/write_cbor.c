#include "codecs/document/node.h"

#include <cbor.h>

enum { LONGEST_HEAD = 9 };

static void write_head(struct writer *writer, size_t (*encode)(size_t, unsigned char *, size_t),
                       size_t count)
{
    uint8_t head[LONGEST_HEAD];
    write_bytes(writer, (struct bytes){head, encode(count, head, sizeof head)});
}

static void write_cbor_number(struct writer *writer, uint64_t number)
{
    uint8_t head[LONGEST_HEAD];
    write_bytes(writer, (struct bytes){head, cbor_encode_uint(number, head, sizeof head)});
}

static void write_cbor_text(struct writer *writer, struct bytes text)
{
    write_head(writer, cbor_encode_string_start, text.size);
    write_bytes(writer, text);
}

static void open_container(struct writer *writer, bool is_map, size_t count)
{
    write_head(writer, is_map ? cbor_encode_map_start : cbor_encode_array_start, count);
}

static void begin_item(struct writer *writer, bool is_first, struct bytes key)
{
    (void)is_first;
    if (key.size > 0) {
        write_cbor_text(writer, key);
    }
}

static void close_container(struct writer *writer, bool is_map)
{
    (void)writer;
    (void)is_map;
}

static void write_other(struct writer *writer, const struct node *node)
{
    uint8_t simple = 0;
    if (node->kind == NODE_NULL) {
        write_bytes(writer, (struct bytes){&simple, cbor_encode_null(&simple, 1)});
    } else if (node->kind == NODE_BOOL) {
        write_bytes(writer, (struct bytes){&simple, cbor_encode_bool(node->number, &simple, 1)});
    } else if (node->kind == NODE_TEXT) {
        write_cbor_text(writer, node->bytes);
    } else {
        write_head(writer, cbor_encode_bytestring_start, node->bytes.size);
        write_bytes(writer, node->bytes);
    }
}

const struct syntax cbor_syntax = {
    .is_canonical = true,
    .open = open_container,
    .begin_item = begin_item,
    .close = close_container,
    .write_number = write_cbor_number,
    .write_other = write_other,
    .ending = "",
};
