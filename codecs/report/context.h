/* Everything that decoding and validating one file share. */
#ifndef CODECS_REPORT_CONTEXT_H
#define CODECS_REPORT_CONTEXT_H

#include "codecs/base/reader.h"
#include "codecs/base/sorting.h"
#include "codecs/report/description.h"
#include "codecs/report/findings.h"
#include "codecs/report/releases.h"

/* How sure a format is that a file is one of its own. */
enum likeness { UNLIKE, SOMEWHAT_LIKE, LIKE };

/* The code of a binary, as a profile says that it was loaded. */
struct mapping {
    struct bytes build_id;
    uint64_t address; /* as linked */
    uint64_t size;
    uint64_t place;
};

struct context {
    struct bytes file; /* only its start, if the source has a read function */
    struct profcheck_source source;
    const char *format_name;
    struct version_list versions;
    bool is_text;
    bool has_memprof_version;
    uint32_t memprof_version;
    uint64_t hash_seed;

    struct budget budget;
    struct arena kept;    /* lasts as long as the result */
    struct arena scratch; /* cleared after each operation */
    struct z_stream_s *decompressor;
    struct z_stream_s *compressor;

    struct findings findings;
    bool ignored[RULE_COUNT];
    struct compatibility compatibility;
    struct description description;
    struct binary *binary; /* of an ELF file */

    /* The build ids that a profile lists, with their offsets, if a binary is to be compared. */
    bool wants_build_ids;
    LIST(struct placed_bytes) build_ids;
    LIST(struct mapping) mappings;
};

static inline struct reader file_reader(const struct context *context)
{
    return reader_over(context->file, 0);
}

static inline bool spend_work(struct context *context, uint64_t amount)
{
    return budget_spend(&context->budget, RESOURCE_WORK, amount);
}

/* False, with the budget exhausted, when `depth` is past the limit. */
static inline bool may_nest(struct context *context, uint64_t depth)
{
    context->budget.spent[RESOURCE_NESTING] = 0;
    return budget_spend(&context->budget, RESOURCE_NESTING, depth);
}

static inline void note_build_id(struct context *context, struct reader id)
{
    if (context->wants_build_ids && id.left > 0) {
        (void)LIST_PUSH(&context->scratch, &context->build_ids,
                        (struct placed_bytes){reader_bytes(id), id.offset});
    }
}

static inline void note_mapping(struct context *context, struct mapping mapping)
{
    if (context->wants_build_ids) {
        (void)LIST_PUSH(&context->scratch, &context->mappings, mapping);
    }
}

/* These say what is being checked. Level 0 is the outermost. */
static inline void now_at_item(struct context *context, size_t level, const char *label,
                               uint64_t index)
{
    path_item(&context->findings.path, level, label, index);
}

static inline void now_at(struct context *context, size_t level, const char *label)
{
    now_at_item(context, level, label, NOT_AN_ITEM);
}

static inline void now_in_function(struct context *context, struct bytes name)
{
    context->findings.path.function_copy = name;
    context->findings.path.function = &context->findings.path.function_copy;
}

/* The same for an entry of a table, which is then not fetched unless there is a finding. */
static inline void now_in_listed_function(struct context *context, const struct bytes *name)
{
    context->findings.path.function = name;
}

static inline void now_at_whole_file(struct context *context)
{
    context->findings.path = (struct path){0};
}

/* Brackets the decoding of a file whose findings were made when it was checked. */
static inline void begin_second_pass(struct context *context)
{
    context->findings.muted = true;
}

static inline void end_second_pass(struct context *context)
{
    context->findings.muted = false;
    now_at_whole_file(context);
}

#endif
