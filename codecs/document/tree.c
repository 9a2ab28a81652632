#include "codecs/document/tree.h"

static struct node *add(struct node *parent, const char *key, struct node value)
{
    struct node *node = parent ? arena_alloc(parent->children.arena, 1, sizeof *node) : NULL;
    if (!node) {
        return NULL;
    }
    *node = value;
    node->key = key;
    if (parent->children.last) {
        parent->children.last->next = node;
    } else {
        parent->children.first = node;
    }
    parent->children.last = node;
    parent->children.count++;
    return node;
}

static struct node *add_container(struct node *parent, const char *key, enum node_kind kind)
{
    struct arena *arena = parent ? parent->children.arena : NULL;
    return add(parent, key, (struct node){.kind = kind, .children = {.arena = arena}});
}

struct node *document_new(struct arena *arena)
{
    struct node holder = {.kind = NODE_ARRAY, .children = {.arena = arena}};
    return add_map(&holder, NULL);
}

struct node *add_map(struct node *parent, const char *key)
{
    return add_container(parent, key, NODE_MAP);
}

struct node *add_array(struct node *parent, const char *key)
{
    return add_container(parent, key, NODE_ARRAY);
}

void add_null(struct node *parent, const char *key)
{
    add(parent, key, (struct node){.kind = NODE_NULL});
}

void add_bool(struct node *parent, const char *key, bool value)
{
    add(parent, key, (struct node){.kind = NODE_BOOL, .number = value});
}

void add_number(struct node *parent, const char *key, uint64_t value)
{
    add(parent, key, (struct node){.kind = NODE_NUMBER, .number = value});
}

void add_numbers(struct node *parent, const char *key, const uint64_t *items, size_t count)
{
    add(parent, key, (struct node){.kind = NODE_NUMBERS, .numbers = {items, count}});
}

void add_text(struct node *parent, const char *key, const char *text)
{
    add(parent, key, (struct node){.kind = NODE_TEXT, .bytes = bytes_of_string(text)});
}

void add_name(struct node *parent, const char *key, struct bytes name)
{
    add(parent, key, (struct node){.kind = NODE_NAME, .bytes = name});
}

void add_blob(struct node *parent, const char *key, struct bytes blob)
{
    add(parent, key, (struct node){.kind = NODE_BLOB, .bytes = blob});
}

void add_set(struct node *array, void (*add_string)(struct node *, const char *, struct bytes),
             struct placed_bytes *strings, size_t count, size_t *positions)
{
    sort_items(strings, count, sizeof *strings, compare_placed_bytes);
    for (size_t i = 0, added = 0; i < count; i++) {
        if (i == 0 || !bytes_equal(strings[i].value, strings[i - 1].value)) {
            add_string(array, NULL, strings[i].value);
            added++;
        }
        positions[strings[i].place] = added - 1;
    }
}

bool write_document(struct writer *writer, const struct node *root,
                    enum profcheck_encoding encoding)
{
    if (!writer_failed(writer)) {
        (encoding == PROFCHECK_CBOR ? write_cbor : write_json)(writer, root);
    }
    return !writer_failed(writer);
}
