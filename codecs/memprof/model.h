/* A symbolised MemProf profile as one file stores it: the content, and the layout that an exact
 * re-encoding needs besides. */
#ifndef CODECS_MEMPROF_MODEL_H
#define CODECS_MEMPROF_MODEL_H

#include "codecs/base/key_map.h"
#include "codecs/base/numbers.h"
#include "codecs/llvm/name_chunks.h"
#include "codecs/memprof/section/section.h"

struct stored_stack {
    size_t own;  /* how many of its nodes, from the leaf on, are stored with it */
    uint64_t id; /* in V2 */
};

struct memprof_layout {
    uint32_t version;
    LIST(uint64_t) frame_ids;         /* up to V2, one for each frame of the content */
    LIST(struct stored_stack) stacks; /* in a section, one for each stack of the content */
    bool has_data_access;
    stored_chunks data_chunks; /* of the strings followed by the cold symbols */
    struct numbers summary;
    uint64_t record_buckets;
    uint64_t frame_buckets;
    uint64_t stack_buckets;
    bool compressed;      /* for a new layout */
    bool bare_call_sites; /* YAML as LLVM 20 has it */
};

struct memprof_model {
    struct memprof_content content;
    struct memprof_layout layout;
};

/* Whether the model has call sites, came with bare ones, and has nothing that those cannot hold. */
bool has_bare_call_sites(const struct memprof_model *model);

/* For a section that was validated. Fails only by exhausting the budget. */
MUST_USE bool memprof_load_section(struct context *context, struct reader bytes,
                                   struct memprof_model *model);

/* `source` is a model that was loaded from a section, or laid out for one. */
void memprof_write_section(struct context *context, const void *source, struct writer *writer);

/* What the ids of a frame and of a stack are hashes of. */
void write_frame(struct writer *writer, const struct frame *frame);
void write_frame_ids(struct writer *writer, const struct memprof_model *model, size_t stack);

void memprof_write_yaml(const struct memprof_model *model, struct writer *writer);

/* Adds a stack of a section. Returns its index, or NO_INDEX when memory ran out. */
size_t add_stored_stack(struct memprof_model *model, struct stack stack,
                        struct stored_stack stored);

#endif
