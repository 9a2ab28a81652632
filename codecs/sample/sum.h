/* The sum of sample profiles. It copies what it keeps. Failure shows in its budget. */
#ifndef CODECS_SAMPLE_SUM_H
#define CODECS_SAMPLE_SUM_H

#include "codecs/report/summing.h"
#include "codecs/sample/content.h"

/* Bodies are numbered by their keys, and chained from their parents. A body's rows from the first
 * input that had any lie together, sorted. Any others are late: numbered by their keys, and
 * chained. */
struct summed_body {
    size_t depth;
    uint64_t total;
    uint64_t head;
    uint64_t checksum;
    uint64_t attributes;
    size_t first_inlinee;
    size_t last_inlinee;
    size_t next_sibling;
    struct summed_row *rows;
    size_t row_count;
    size_t first_late_row;
};

struct late_row {
    uint64_t count;
    size_t next;
};

struct sample_sum {
    struct summing *summing;
    unsigned flags;
    bool has_unique_suffix;
    struct interner names;
    struct interner contexts; /* arrays of frames; a function without a context has one */
    struct interner symbols;
    struct interner body_keys;
    struct interner late_keys;
    LIST(struct summed_body) bodies;
    LIST(struct late_row) late_rows;
    uint64_t row_count; /* of both sorts */
};

void sample_sum_init(struct sample_sum *sum, struct summing *summing);

/* False if nothing was added, since the budget of the model's context is exhausted. Unless
 * it is NULL, `outvoted` says for each body of the content whether to leave it out. */
MUST_USE bool sample_sum_add(struct sample_sum *sum, struct context *context,
                             const struct sample_model *model, const bool *outvoted,
                             uint64_t weight);

/* Fills a zeroed model, which borrows from the sum. It has no layout. */
MUST_USE bool sample_sum_load(const struct sample_sum *sum, struct context *context,
                              struct sample_model *model);

#endif
