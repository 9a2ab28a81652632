/* What building a document and writing it share. Only for this folder. */
#ifndef CODECS_DOCUMENT_NODE_H
#define CODECS_DOCUMENT_NODE_H

#include "codecs/document/tree.h"

enum node_kind {
    NODE_NULL,
    NODE_BOOL,
    NODE_NUMBER,
    NODE_TEXT, /* UTF-8 */
    NODE_NAME, /* bytes that are usually UTF-8: in JSON a string if so, else {"hex": ...} */
    NODE_BLOB, /* bytes that are no text: in JSON a string of hex digits */
    NODE_NUMBERS,
    NODE_TUPLE,
    NODE_ARRAY,
    NODE_MAP,
    NODE_STREAM,
    NODE_OUTLET /* what the producer of a stream adds to */
};

/* The nodes of a document. Those of a stream's items are used again once they are written. */
struct node_pool {
    struct arena *arena;
    struct node *spare;
};

struct outlet {
    /* Comes before each item is added. False if the item is not wanted. */
    bool (*admit)(struct outlet *outlet);
    struct node *item; /* the latest, if any */
};

struct node {
    enum node_kind kind;
    struct bytes key; /* empty in an array */
    struct node *next;
    struct node_pool *pool;
    union {
        uint64_t number;
        struct bytes bytes;
        struct {
            const uint64_t *items;
            size_t count;
        } numbers;
        struct {
            uint64_t items[LONGEST_TUPLE];
            size_t count;
        } tuple;
        struct {
            struct node *first;
            struct node *last;
            size_t count;
        } children;
        struct {
            stream_producer *produce;
            const void *source;
            size_t detail;
        } stream;
        struct outlet *outlet;
    };
};

/* Gives a node and all below it back to their pool. */
void recycle_node(struct node *node);

/* How an encoding spells a document. */
struct syntax {
    bool is_canonical; /* keys are sorted, and arrays state their length */
    void (*open)(struct writer *writer, bool is_map, size_t count);
    void (*begin_item)(struct writer *writer, bool is_first, struct bytes key);
    void (*close)(struct writer *writer, bool is_map);
    void (*write_number)(struct writer *writer, uint64_t number);
    void (*write_other)(struct writer *writer, const struct node *node); /* null, bool or string */
    const char *ending;
};

extern const struct syntax json_syntax;
extern const struct syntax cbor_syntax;

#endif
