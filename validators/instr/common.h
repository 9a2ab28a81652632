/* Checks that the three instrumentation formats share. */
#ifndef VALIDATORS_INSTR_COMMON_H
#define VALIDATORS_INSTR_COMMON_H

#include "codecs/base/sorting.h"
#include "codecs/instr/flags.h"
#include "codecs/instr/values.h"
#include "codecs/llvm/name_chunks.h"
#include "validators/instr/usefulness.h"

struct totals {
    uint64_t counters;
    uint64_t max_count;
    uint64_t value_sites;
    uint64_t values;
    uint64_t binary_ids;
    uint64_t vtable_names;
    uint64_t traces;
    struct usefulness usefulness;
};

static inline void count_counter(struct totals *totals, uint64_t count)
{
    totals->counters++;
    if (count > totals->max_count) {
        totals->max_count = count;
    }
}

void describe_flags(struct context *context, uint64_t flags);
/* An LLVM that was built without zlib refuses compressed names. */
void describe_chunks(struct context *context, const stored_chunks *chunks);
void describe_totals(struct context *context, const struct totals *totals);

/* Checks a version word's flags, of which this format and version can have only `possible`. False
 * when they leave the layout in doubt. */
MUST_USE bool check_flags(struct context *context, uint64_t flags, uint64_t possible,
                          uint64_t offset);

void check_function_hash(struct context *context, uint64_t hash, uint64_t offset);
void check_has_functions(struct context *context, const struct totals *totals);
void check_trace_count(struct context *context, uint64_t count, uint64_t stream_size,
                       uint64_t offset);

/* The sizes at one memory-operation site. Reorders them. */
void check_memory_sizes(struct context *context, struct placed_number *sizes, size_t count);

void check_value_block(struct context *context, const struct value_block *block,
                       struct totals *totals);

/* A function has at least one counter after the slots of its timestamp. False if it has none. */
bool check_counter_count(struct context *context, uint64_t count, uint64_t timestamp_slots,
                         uint64_t offset);

#endif
