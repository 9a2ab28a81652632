/* The sum of data-access profiles. */
#ifndef CODECS_MEMPROF_SUM_DATA_H
#define CODECS_MEMPROF_SUM_DATA_H

#include "codecs/base/interner.h"
#include "codecs/memprof/content.h"
#include "codecs/report/summing.h"

struct summed_access {
    struct data_record record;
    bool has_several_inputs;
};

struct data_sum {
    struct summing *summing;
    struct interner strings;
    struct interner cold_symbols;
    struct interner cold_hashes;
    struct interner record_keys;
    struct interner location_keys;
    LIST(struct summed_access) records;
};

void data_sum_init(struct data_sum *sum, struct summing *summing);

/* Counts add up, and locations unite. Failure shows in the sum's budget. */
void data_sum_add(struct data_sum *sum, const struct data_access *data, uint64_t weight);

/* Fills an empty profile, which borrows from the sum. */
void data_sum_load(const struct data_sum *sum, struct arena *arena, struct data_access *data);

#endif
