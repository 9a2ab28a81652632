#include "codecs/base/ranking.h"
#include "codecs/document/node.h"

static struct node *new_node(struct node_pool *pool, const char *key, enum node_kind kind)
{
    struct node *node = pool->spare;
    if (node) {
        pool->spare = node->next;
    } else {
        node = arena_alloc(pool->arena, 1, sizeof *node);
    }
    if (node) {
        node->kind = kind;
        node->key = key ? bytes_of_string(key) : (struct bytes){0};
        node->next = NULL;
        node->pool = pool;
        node->children.first = node->children.last = NULL;
        node->children.count = 0;
    }
    return node;
}

/* NOLINTNEXTLINE(misc-no-recursion): the code that builds a document fixes its depth */
void recycle_node(struct node *node)
{
    const bool has_children = node->kind == NODE_ARRAY || node->kind == NODE_MAP;
    for (struct node *child = has_children ? node->children.first : NULL; child;) {
        struct node *next = child->next;
        recycle_node(child);
        child = next;
    }
    node->next = node->pool->spare;
    node->pool->spare = node;
}

static struct node *add(struct node *parent, const char *key, enum node_kind kind)
{
    if (parent && parent->kind == NODE_OUTLET) {
        struct outlet *outlet = parent->outlet;
        outlet->item = outlet->admit(outlet) ? new_node(parent->pool, NULL, kind) : NULL;
        return outlet->item;
    }
    struct node *node = parent ? new_node(parent->pool, key, kind) : NULL;
    if (node) {
        *(parent->children.last ? &parent->children.last->next : &parent->children.first) = node;
        parent->children.last = node;
        parent->children.count++;
    }
    return node;
}

struct node *document_new(struct arena *arena)
{
    struct node_pool *pool = arena_copy(arena, &(struct node_pool){arena, NULL}, 1, sizeof *pool);
    return pool ? new_node(pool, NULL, NODE_MAP) : NULL;
}

struct node *add_map(struct node *parent, const char *key)
{
    return add(parent, key, NODE_MAP);
}

struct node *add_array(struct node *parent, const char *key)
{
    return add(parent, key, NODE_ARRAY);
}

void add_null(struct node *parent, const char *key)
{
    add(parent, key, NODE_NULL);
}

static void add_word(struct node *parent, const char *key, enum node_kind kind, uint64_t value)
{
    struct node *node = add(parent, key, kind);
    if (node) {
        node->number = value;
    }
}

void add_bool(struct node *parent, const char *key, bool value)
{
    add_word(parent, key, NODE_BOOL, value);
}

void add_number(struct node *parent, const char *key, uint64_t value)
{
    add_word(parent, key, NODE_NUMBER, value);
}

void add_numbers(struct node *parent, const char *key, const uint64_t *items, size_t count)
{
    struct node *node = add(parent, key, NODE_NUMBERS);
    if (node) {
        node->numbers.items = items;
        node->numbers.count = count;
    }
}

void add_tuple(struct node *parent, const char *key, const uint64_t *items, size_t count)
{
    assert(count <= LONGEST_TUPLE);
    struct node *node = add(parent, key, NODE_TUPLE);
    if (node) {
        memcpy(node->tuple.items, items, count * sizeof *items);
        node->tuple.count = count;
    }
}

static void add_string(struct node *parent, const char *key, enum node_kind kind,
                       struct bytes bytes)
{
    struct node *node = add(parent, key, kind);
    if (node) {
        node->bytes = bytes;
    }
}

void add_text(struct node *parent, const char *key, const char *text)
{
    add_string(parent, key, NODE_TEXT, bytes_of_string(text));
}

void add_name(struct node *parent, const char *key, struct bytes name)
{
    add_string(parent, key, NODE_NAME, name);
}

void add_blob(struct node *parent, const char *key, struct bytes blob)
{
    add_string(parent, key, NODE_BLOB, blob);
}

void add_stream(struct node *parent, const char *key, stream_producer *produce, const void *source,
                size_t detail)
{
    struct node *node = add(parent, key, NODE_STREAM);
    if (node) {
        node->stream.produce = produce;
        node->stream.source = source;
        node->stream.detail = detail;
    }
}

static void produce_names(struct node *array, const void *source, size_t count)
{
    const struct bytes *names = source;
    for (size_t i = 0; i < count; i++) {
        add_name(array, NULL, names[i]);
    }
}

void add_names(struct node *parent, const char *key, const struct bytes *names, size_t count)
{
    add_stream(parent, key, produce_names, names, count);
}

static void produce_name_set(struct node *array, const void *source, size_t count)
{
    const struct placed_bytes *names = source;
    for (size_t i = 0; i < count; i++) {
        add_name(array, NULL, names[i].value);
    }
}

static void produce_blob_set(struct node *array, const void *source, size_t count)
{
    const struct placed_bytes *blobs = source;
    for (size_t i = 0; i < count; i++) {
        add_blob(array, NULL, blobs[i].value);
    }
}

static void add_set(struct node *parent, const char *key, stream_producer *produce,
                    struct placed_bytes *strings, size_t count, size_t *positions)
{
    if (parent) {
        add_stream(parent, key, produce, strings,
                   rank_strings(parent->pool->arena->budget, strings, count, positions));
    }
}

void add_name_set(struct node *parent, const char *key, struct placed_bytes *names, size_t count,
                  size_t *positions)
{
    add_set(parent, key, produce_name_set, names, count, positions);
}

void add_blob_set(struct node *parent, const char *key, struct placed_bytes *blobs, size_t count,
                  size_t *positions)
{
    add_set(parent, key, produce_blob_set, blobs, count, positions);
}
