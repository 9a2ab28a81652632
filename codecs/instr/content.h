/* What an instrumentation profile means, whatever its format. Fitting, merging and dumping work
 * on this alone. Items are in the order in which they were loaded. */
#ifndef CODECS_INSTR_CONTENT_H
#define CODECS_INSTR_CONTENT_H

#include "codecs/base/numbers.h"
#include "codecs/instr/binary_ids.h"
#include "codecs/instr/flags.h"
#include "codecs/instr/symbols.h"
#include "codecs/instr/values.h"

struct instr_function {
    size_t name; /* an index into the model's names */
    uint64_t hash;
    struct numbers counters;
    struct bytes bitmap;
    struct bytes uniformity;         /* indexed only */
    struct numbers uniform_counters; /* raw only, as is the wave size */
    uint16_t wave_size;
    struct value_sites values[VALUE_KIND_COUNT];
};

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

/* Once the functions are sorted, their counters lie all over memory. A loop calls this each round.
 */
static inline __attribute__((always_inline)) void
foresee_counters(const struct instr_content *content, size_t index)
{
    if (index + PREFETCH_DISTANCE < content->functions.count) {
        __builtin_prefetch(content->functions.items[index + PREFETCH_DISTANCE].counters.items);
    }
}

#endif
