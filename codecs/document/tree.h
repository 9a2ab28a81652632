/* A tree of plain values that is written as JSON or as canonical CBOR, so that a report or a dump
 * is described once for both. It borrows its strings and arrays of numbers. Writing recurses, so
 * the depth of a document must not depend on the input.
 *
 * Each add function appends to a map under `key`, or to an array when `key` is NULL. When memory
 * runs out it returns NULL, and adding to NULL does nothing; look at the budget at the end. */
#ifndef CODECS_DOCUMENT_TREE_H
#define CODECS_DOCUMENT_TREE_H

#include "codecs/base/sorting.h"
#include "codecs/base/writer.h"
#include "profcheck.h"

enum node_kind {
    NODE_NULL,
    NODE_BOOL,
    NODE_NUMBER,
    NODE_NUMBERS,
    NODE_TEXT, /* UTF-8 */
    NODE_NAME, /* bytes that are usually UTF-8: in JSON a string if so, else {"hex": ...} */
    NODE_BLOB, /* bytes that are no text: in JSON a string of hex digits */
    NODE_ARRAY,
    NODE_MAP
};

struct node {
    enum node_kind kind;
    const char *key;
    struct node *next;
    union {
        uint64_t number;
        struct bytes bytes;
        struct {
            const uint64_t *items;
            size_t count;
        } numbers;
        struct {
            struct arena *arena;
            struct node *first;
            struct node *last;
            size_t count;
        } children;
    };
};

/* The root, which is a map. */
struct node *document_new(struct arena *arena);

struct node *add_map(struct node *parent, const char *key);
struct node *add_array(struct node *parent, const char *key);
void add_null(struct node *parent, const char *key);
void add_bool(struct node *parent, const char *key, bool value);
void add_number(struct node *parent, const char *key, uint64_t value);
void add_numbers(struct node *parent, const char *key, const uint64_t *items, size_t count);
void add_text(struct node *parent, const char *key, const char *text);
void add_name(struct node *parent, const char *key, struct bytes name);
void add_blob(struct node *parent, const char *key, struct bytes blob);

/* One line, with keys in the order of adding. */
void write_json(struct writer *writer, const struct node *root);

/* UTF-8 as a JSON string, which is also a YAML one. */
void write_json_text(struct writer *writer, struct bytes text);

/* The deterministic encoding of RFC 8949, section 4.2.1. */
void write_cbor(struct writer *writer, const struct node *root);

/* Adds the strings to `array`, sorted and without repeats. Sets positions[place] to where each
 * went. */
void add_set(struct node *array, void (*add_string)(struct node *, const char *, struct bytes),
             struct placed_bytes *strings, size_t count, size_t *positions);

/* Either of the two. False when the writer's budget is exhausted. */
MUST_USE bool write_document(struct writer *writer, const struct node *root,
                             enum profcheck_encoding encoding);

#endif
