/* What a symbolised MemProf profile means: what every section version and YAML decode to. Items
 * are in the order in which they were loaded. Stacks are chains of nodes, so that they can share
 * their callers as in the radix array, and the content stays as small as the file. */
#ifndef CODECS_MEMPROF_CONTENT_H
#define CODECS_MEMPROF_CONTENT_H

#include "codecs/base/key_map.h"
#include "codecs/base/numbers.h"
#include "codecs/memprof/mib.h"

struct frame {
    uint64_t guid;
    uint32_t line_offset;
    uint32_t column;
    uint8_t is_inline;
};

/* A caller always has a higher index than its callee. */
struct stack_node {
    size_t frame;
    size_t caller; /* NO_INDEX at the root */
};

struct stack {
    size_t leaf; /* NO_INDEX if empty */
    size_t length;
};

struct site {
    size_t stack;
    struct mib *mib; /* NULL at a call site */
    struct numbers callees;
};

struct memprof_record {
    uint64_t guid;
    size_t first_site; /* the allocation sites come first */
    size_t alloc_count;
    size_t call_count;
};

struct location {
    size_t file; /* an index into the strings */
    uint32_t line;
};

struct data_record {
    bool is_literal;
    uint64_t id;         /* a literal's hash, or else an index into the strings */
    struct bytes symbol; /* that string in its canonical form */
    uint64_t access_count;
    LIST(struct location) locations;
};

struct data_access {
    LIST(struct bytes) strings;
    LIST(struct bytes) cold_symbols;
    LIST(uint64_t) cold_hashes;
    LIST(struct data_record) records;
};

struct memprof_content {
    struct arena *arena;
    struct mib_schema schema;
    LIST(struct frame) frames;
    LIST(struct stack_node) nodes;
    LIST(struct stack) stacks;
    LIST(struct site) sites;
    LIST(struct memprof_record) records;
    struct data_access data;
};

/* Appends a frame to the caller's end of the stack that is being built. */
bool extend_stack(struct memprof_content *content, struct stack *stack, size_t frame);

/* Adds a finished stack. Returns its index, or NO_INDEX when memory ran out. */
size_t add_stack(struct memprof_content *content, struct stack stack);

static inline struct stack empty_stack(void)
{
    return (struct stack){.leaf = NO_INDEX};
}

static inline const struct site *site_of(const struct memprof_content *content,
                                         const struct memprof_record *record, size_t index)
{
    return &content->sites.items[record->first_site + index];
}

static inline bool data_access_is_empty(const struct data_access *data)
{
    return data->records.count + data->cold_symbols.count + data->cold_hashes.count == 0;
}

#endif
