/* The sum of symbolised MemProf profiles. An allocation context that several inputs have becomes
 * one site. It copies what it keeps. Failure shows in its budget. */
#ifndef CODECS_MEMPROF_SUM_SUM_H
#define CODECS_MEMPROF_SUM_SUM_H

#include "codecs/memprof/sum/data.h"

struct summed_record {
    uint64_t guid;
    uint64_t first_input;
    bool has_several_inputs;
};

/* Its stack is a node of the sum, or NO_INDEX for an empty one. */
struct summed_heap_site {
    size_t record;
    size_t leaf;
    size_t length;
    struct mib *mib;
    struct numbers callees;
    size_t earlier_copy; /* an allocation site with the same context, or NO_INDEX */
    bool is_absorbed;    /* by a later copy */
};

/* One run can have a context several times, as in an unrolled loop. Its copies stay apart, as in
 * LLVM, until another input has the context too. */
struct summed_context {
    size_t last_copy;
    uint64_t first_input;
};

/* Equal call sites are different calls, as in an unrolled loop. The sum has as many as any input.
 */
struct call_copies {
    size_t in_sum;
    size_t in_input;
    uint64_t input;
};

struct memprof_sum {
    struct summing *summing;
    struct mib_schema schema; /* the fields that all allocation sites have */
    uint32_t fields_seen;     /* a bit for each tag that any has */
    struct interner frames;
    struct interner nodes; /* each after its caller */
    struct key_map by_guid;
    LIST(struct summed_record) records;
    LIST(struct summed_heap_site) sites;
    struct interner context_keys;
    LIST(struct summed_context) contexts;
    struct interner callee_lists;
    struct interner call_keys;
    LIST(struct call_copies) call_copies;
    struct data_sum data;
};

void memprof_sum_init(struct memprof_sum *sum, struct summing *summing);
void memprof_sum_add(struct memprof_sum *sum, const struct memprof_content *content,
                     uint64_t weight);

/* Fills an empty content, which borrows from the sum. False when its budget is exhausted. */
MUST_USE bool memprof_sum_load(const struct memprof_sum *sum, struct memprof_content *content);

/* False, with a finding or an exhausted budget, if the content could keep any sum from being
 * written. */
MUST_USE bool memprof_sum_can_take(struct context *context, const struct memprof_content *content);

#endif
