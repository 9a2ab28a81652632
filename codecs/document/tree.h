/* A tree of plain values that is written as JSON or as canonical CBOR, so that a report or a dump
 * is described once for both. It borrows its strings and arrays of numbers. Writing recurses, so
 * the depth of a document must not depend on the input. An array whose length does should be a
 * stream, of which only one item exists at a time.
 *
 * Each add function appends to a map under `key`, or to an array when `key` is NULL. When memory
 * runs out it returns NULL, and adding to NULL does nothing; look at the budget at the end. */
#ifndef CODECS_DOCUMENT_TREE_H
#define CODECS_DOCUMENT_TREE_H

#include "codecs/base/sorting.h"
#include "codecs/base/writer.h"
#include "profcheck.h"

struct node;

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

/* An array of a few numbers, which are copied. */
enum { LONGEST_TUPLE = 4 };
void add_tuple(struct node *parent, const char *key, const uint64_t *items, size_t count);

/* Adds all items of a stream to `array`. An item is written and gone as soon as the next is added.
 * It is called while the document is written, perhaps twice, so it must change nothing. */
typedef void stream_producer(struct node *array, const void *source, size_t detail);

/* An array whose items are made as they are written. `source` must last until then. */
void add_stream(struct node *parent, const char *key, stream_producer *produce, const void *source,
                size_t detail);

/* A stream of names. */
void add_names(struct node *parent, const char *key, const struct bytes *names, size_t count);

/* Streams of the strings, sorted and without repeats. They set positions[place] to where each
 * went. */
void add_name_set(struct node *parent, const char *key, struct placed_bytes *names, size_t count,
                  size_t *positions);
void add_blob_set(struct node *parent, const char *key, struct placed_bytes *blobs, size_t count,
                  size_t *positions);

/* JSON is one line, with keys in the order of adding. CBOR is in the deterministic encoding of RFC
 * 8949, section 4.2.1. False when the writer's budget is exhausted. */
MUST_USE bool write_document(struct writer *writer, const struct node *root,
                             enum profcheck_encoding encoding);

/* The same in pieces, for which the writer is the buffer. Also false if the sink refuses one.
 * Without a sink, all stays in the writer. */
MUST_USE bool send_document(struct writer *writer, const struct node *root,
                            enum profcheck_encoding encoding, const struct profcheck_sink *sink);

/* UTF-8 as a JSON string, which is also a YAML one. */
void write_json_text(struct writer *writer, struct bytes text);

#endif
