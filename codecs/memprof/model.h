/* A symbolised MemProf profile in memory: what every section version and YAML decode to.
 * Everything is in file order. Stacks are chains of nodes, so that they can share their callers as
 * in the radix array, and the model stays as small as the file. */
#ifndef CODECS_MEMPROF_MODEL_H
#define CODECS_MEMPROF_MODEL_H

#include "codecs/base/key_map.h"
#include "codecs/base/numbers.h"
#include "codecs/llvm/name_chunks.h"
#include "codecs/memprof/section/section.h"

struct model_frame {
    struct frame frame;
    uint64_t id; /* up to V2 */
};

/* A caller always has a higher index than its callee. */
struct stack_node {
    size_t frame;
    size_t caller; /* NO_INDEX at the root */
};

struct stack {
    size_t leaf; /* NO_INDEX if empty */
    size_t length;
    size_t own;  /* how many nodes, from the leaf on, were added for this stack */
    uint64_t id; /* in V2 */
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
    bool present;
    LIST(struct bytes) strings;
    LIST(struct bytes) cold_symbols;
    LIST(uint64_t) cold_hashes;
    LIST(struct data_record) records;
    stored_chunks chunks; /* of the strings followed by the cold symbols */
};

struct memprof_model {
    struct arena *arena;
    struct mib_schema schema;
    LIST(struct model_frame) frames;
    LIST(struct stack_node) nodes;
    LIST(struct stack) stacks;
    LIST(struct site) sites;
    LIST(struct memprof_record) records;
    struct data_access data;

    /* The rest is layout. */
    uint32_t version;
    struct numbers summary;
    uint64_t record_buckets;
    uint64_t frame_buckets;
    uint64_t stack_buckets;
    bool compressed;      /* for a new layout */
    bool bare_call_sites; /* YAML as LLVM 20 has it */
};

/* Appends a frame to the caller's end of the stack that is being built. */
bool extend_stack(struct memprof_model *model, struct stack *stack, size_t frame);

/* Adds a finished stack. Returns its index, or NO_INDEX when memory ran out. */
size_t add_stack(struct memprof_model *model, struct stack stack);

static inline struct stack empty_stack(void)
{
    return (struct stack){.leaf = NO_INDEX};
}

static inline const struct site *site_of(const struct memprof_model *model,
                                         const struct memprof_record *record, size_t index)
{
    return &model->sites.items[record->first_site + index];
}

static inline bool data_access_is_empty(const struct data_access *data)
{
    return data->records.count + data->cold_symbols.count + data->cold_hashes.count == 0;
}

/* Whether the model has call sites, came with bare ones, and has nothing that those cannot hold. */
bool has_bare_call_sites(const struct memprof_model *model);

/* For a section that was validated. Fails only by exhausting the budget. */
bool memprof_load_section(struct context *context, struct reader bytes,
                          struct memprof_model *model);

/* `source` is a model that was loaded from a section, or laid out for one. */
void memprof_write_section(struct context *context, const void *source, struct writer *writer);

/* What the ids of a frame and of a stack are hashes of. */
void write_frame(struct writer *writer, const struct frame *frame);
void write_frame_ids(struct writer *writer, const struct memprof_model *model, size_t stack);

void memprof_write_yaml(const struct memprof_model *model, struct writer *writer);

#endif
