#include "codecs/document/tree.h"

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

/* Encoded text keys sort by length first. */
static bool key_precedes(const struct node *a, const struct node *b)
{
    const int order = compare_u64(strlen(a->key), strlen(b->key));
    return (order != 0 ? order : strcmp(a->key, b->key)) < 0;
}

/* The entry after `previous` in canonical order. Keys are constants, so maps are small. */
static const struct node *next_entry(const struct node *map, const struct node *previous)
{
    const struct node *next = NULL;
    for (const struct node *entry = map->children.first; entry; entry = entry->next) {
        if ((!previous || key_precedes(previous, entry)) && (!next || key_precedes(entry, next))) {
            next = entry;
        }
    }
    return next;
}

/* NOLINTNEXTLINE(misc-no-recursion): the code that builds a document fixes its depth */
void write_cbor(struct writer *writer, const struct node *root)
{
    uint8_t simple = 0;
    switch (root->kind) {
    case NODE_NULL:
        write_bytes(writer, (struct bytes){&simple, cbor_encode_null(&simple, 1)});
        break;
    case NODE_BOOL:
        write_bytes(writer, (struct bytes){&simple, cbor_encode_bool(root->number, &simple, 1)});
        break;
    case NODE_NUMBER:
        write_cbor_number(writer, root->number);
        break;
    case NODE_NUMBERS:
        write_head(writer, cbor_encode_array_start, root->numbers.count);
        for (size_t i = 0; i < root->numbers.count; i++) {
            write_cbor_number(writer, root->numbers.items[i]);
        }
        break;
    case NODE_TEXT:
        write_cbor_text(writer, root->bytes);
        break;
    case NODE_NAME:
    case NODE_BLOB:
        write_head(writer, cbor_encode_bytestring_start, root->bytes.size);
        write_bytes(writer, root->bytes);
        break;
    case NODE_ARRAY:
        write_head(writer, cbor_encode_array_start, root->children.count);
        for (const struct node *item = root->children.first; item; item = item->next) {
            write_cbor(writer, item);
        }
        break;
    case NODE_MAP:
        write_head(writer, cbor_encode_map_start, root->children.count);
        for (const struct node *entry = next_entry(root, NULL); entry;
             entry = next_entry(root, entry)) {
            write_cbor_text(writer, bytes_of_string(entry->key));
            write_cbor(writer, entry);
        }
        break;
    }
}
