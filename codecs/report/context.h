/* One pass over one input: a check, a loading, or an attempt at a conversion. The pass has its own
 * findings, and borrows its budget and memory from the operation that it is part of. */
#ifndef CODECS_REPORT_CONTEXT_H
#define CODECS_REPORT_CONTEXT_H

#include "codecs/base/input.h"
#include "codecs/base/reader.h"
#include "codecs/base/sorting.h"
#include "codecs/report/description.h"
#include "codecs/report/facts.h"
#include "codecs/report/findings.h"
#include "codecs/report/releases.h"

/* How sure a format is that a file is one of its own. */
enum likeness { UNLIKE, SOMEWHAT_LIKE, LIKE };

/* What a pass needs to know of the input's format. */
struct format_outline {
    const char *name;
    struct version_list versions; /* empty for a format without versions */
    bool is_text;
};

struct context {
    const struct input *input;
    struct format_outline format;

    struct budget *budget;
    struct arena *arena; /* for all that the pass decodes or builds */
    struct arena *kept;  /* for what must outlast it, such as the description */
    struct zlib_streams *zlib;
    const struct cache_scope *cache; /* of the caller, if any; a fork has none */
    uint64_t hash_seed;
    bool skips_layout; /* a loader may leave out what only a dump or an exact re-encoding needs */

    struct path path;
    struct findings findings;
    struct compatibility compatibility;
    struct facts facts;
    struct description description;
};

/* A new pass within the same operation, with no findings yet. */
struct context context_fork(const struct context *parent);

/* The same for a pass that keeps no findings but their verdict, and allocates in `arena`. It is for
 * loading an input that was checked, and for trying out whether bytes decode. */
struct context context_fork_quietly(const struct context *parent, struct arena *arena);

/* For an input that is in memory. */
static inline struct reader file_reader(const struct context *context)
{
    assert(context->input->bytes.size == context->input->size);
    return reader_over(context->input->bytes, 0);
}

static inline bool spend_work(struct context *context, uint64_t amount)
{
    return budget_spend(context->budget, RESOURCE_WORK, amount);
}

/* False, with the budget exhausted, when `depth` is past the limit. */
static inline bool may_nest(struct context *context, uint64_t depth)
{
    context->budget->spent[RESOURCE_NESTING] = 0;
    return budget_spend(context->budget, RESOURCE_NESTING, depth);
}

/* These set one level of the path that findings cite, and drop the levels below it. Level 0 is the
 * outermost. */
static inline void now_at_item(struct context *context, size_t level, const char *label,
                               uint64_t index)
{
    assert(level < MAX_PATH_DEPTH);
    context->path.steps[level].label = label;
    context->path.steps[level].index = index;
    context->path.depth = level + 1;
    context->path.function = NULL;
}

static inline void now_at(struct context *context, size_t level, const char *label)
{
    now_at_item(context, level, label, NOT_AN_ITEM);
}

static inline void now_in_function(struct context *context, struct bytes name)
{
    context->path.function_copy = name;
    context->path.function = &context->path.function_copy;
}

/* The same for an entry of a table, which is then not fetched unless there is a finding. */
static inline void now_in_listed_function(struct context *context, const struct bytes *name)
{
    context->path.function = name;
}

static inline void now_at_whole_file(struct context *context)
{
    context->path = (struct path){0};
}

static inline bool is_ignored(const struct context *context, enum rule rule)
{
    return context->findings.policy.ignored && context->findings.policy.ignored[rule];
}

#endif
