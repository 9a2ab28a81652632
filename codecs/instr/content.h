/* What an instrumentation profile means, whatever its format. Fitting, merging and dumping work
 * on this alone. Items are in the order in which they were loaded. */
#ifndef CODECS_INSTR_CONTENT_H
#define CODECS_INSTR_CONTENT_H

#include "codecs/base/numbers.h"
#include "codecs/instr/binary_ids.h"
#include "codecs/instr/flags.h"
#include "codecs/instr/symbols.h"
#include "codecs/instr/values.h"

/* What few functions have. It is kept apart, since it is most of a function's size. */
struct function_extras {
    struct bytes uniformity;         /* indexed only */
    struct numbers uniform_counters; /* raw only, as is the wave size */
    uint16_t wave_size;
    struct value_sites values[VALUE_KIND_COUNT];
};

struct instr_function {
    size_t name; /* an index into the model's names */
    uint64_t hash;
    struct numbers counters;
    struct bytes bitmap;
    struct function_extras *extras; /* may be NULL; see extras_of */
};

static inline const struct function_extras *extras_of(const struct instr_function *function)
{
    static const struct function_extras none;
    return function->extras ? function->extras : &none;
}

static inline bool has_uniformity(const struct function_extras *extras)
{
    return extras->uniformity.size > 0 || extras->uniform_counters.count > 0 ||
           extras->wave_size > 0;
}

struct instr_trace {
    uint64_t weight;
    struct numbers name_hashes;
};

/* What a correlated profile holds; the binary says which function each part belongs to. */
struct detached_data {
    struct numbers slots; /* as stored, so one-byte counters are not inverted */
    struct bytes bitmap;
};

struct instr_content {
    struct arena *arena;
    uint64_t flags;
    struct symbol_table names; /* may repeat, and may name no function */
    struct symbol_table vtable_names;
    LIST(struct instr_function) functions;
    binary_id_list binary_ids;
    uint64_t trace_stream_size;
    LIST(struct instr_trace) traces;
    LIST(struct detached_data) detached;
    bool has_ranked_values; /* hottest first already, with ties in an order that is to stay */
};

/* An empty one, which grows in the context's arena. */
static inline struct instr_content instr_content_in(const struct context *context)
{
    return (struct instr_content){
        .arena = context->arena,
        .names = symbol_table_in(context, context->arena),
        .vtable_names = symbol_table_in(context, context->arena),
    };
}

static inline const struct hashed_name *name_of(const struct instr_content *content,
                                                const struct instr_function *function)
{
    return &content->names.symbols.items[function->name];
}

/* A copy, or NULL if there are none or memory ran out. */
static inline struct function_extras *keep_extras(struct arena *arena,
                                                  const struct function_extras *extras)
{
    const bool has_any = has_uniformity(extras) || count_value_kinds(extras->values) > 0;
    return has_any ? arena_copy(arena, extras, 1, sizeof *extras) : NULL;
}

/* Appends the function, with a copy of the extras if there are any. False when memory ran out. */
static inline bool append_function(struct instr_content *content, struct instr_function function,
                                   const struct function_extras *extras)
{
    function.extras = keep_extras(content->arena, extras);
    return !content->arena->budget->exhausted &&
           LIST_PUSH(content->arena, &content->functions, function);
}

#endif
