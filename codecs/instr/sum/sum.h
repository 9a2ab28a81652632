/* The sum of instrumentation profiles. It copies what it keeps, so its memory follows the number of
 * different functions. Unless a function says otherwise, failure shows in the sum's budget. */
#ifndef CODECS_INSTR_SUM_SUM_H
#define CODECS_INSTR_SUM_SUM_H

#include "codecs/base/interner.h"
#include "codecs/instr/content.h"
#include "codecs/instr/sum/sites.h"
#include "codecs/instr/sum/traces.h"

/* How often the blocks of a GPU function ran alike in all lanes. Raw profiles count that, and
 * indexed ones keep a bit for each block. */
struct summed_uniformity {
    struct numbers counters; /* of the records that have uniform counters */
    struct numbers uniform_counters;
    uint8_t *bits; /* that all the other records have set */
};

struct summed_function {
    size_t name;
    uint64_t hash;
    struct numbers counters;
    uint8_t *bitmap;
    size_t bitmap_size;
    struct summed_uniformity *uniformity; /* NULL unless a record says */
    struct summed_sites *values;          /* by kind; NULL if it has no sites */
    bool has_several_records;
};

struct instr_sum {
    struct summing *summing;
    uint64_t flags;
    struct interner names;
    LIST(uint64_t) name_hashes;
    struct interner function_keys;
    LIST(struct summed_function) functions;
    size_t likely;   /* the place of the next record */
    bool has_inputs; /* before the one that is being added */
    struct interner vtable_names;
    struct interner binary_ids;
    struct trace_sample traces;
};

void instr_sum_init(struct instr_sum *sum, struct summing *summing);

/* Sets places[i] to where function i went, or to NO_INDEX unless all of it was added. */
void instr_sum_add(struct instr_sum *sum, const struct instr_content *content, uint64_t weight,
                   size_t *places);

/* Only the functions of a piece that was spilled. instr_sum_add must follow, for what is left. */
void instr_sum_add_piece(struct instr_sum *sum, const struct instr_content *piece, uint64_t weight);

/* The parts of that, for a record of the function's own shape. */
void add_count_to(struct instr_sum *sum, struct summed_function *function, size_t index,
                  uint64_t count, uint64_t weight);
void add_counts_to(struct instr_sum *sum, struct summed_function *function, struct reader words,
                   uint64_t weight);
void add_bitmap_to(struct summed_function *function, struct bytes bitmap);
void add_values_to(struct instr_sum *sum, struct summed_function *function,
                   const struct value_sites values[static VALUE_KIND_COUNT], uint64_t weight);

/* Adds records of a function that is new to the sum, and replaces the first with their sum.
 * False if no other had the shape of the first, or memory ran out. */
bool instr_sum_fold(struct instr_sum *sum, const struct hashed_name *name,
                    struct instr_function *records, size_t count);

/* What the sum notes of a record that it adds without its values. */
extern const char values_without_sites[];

/* Fills an empty content, which borrows from the sum. False when the context's budget is
 * exhausted. */
MUST_USE bool instr_sum_load(const struct instr_sum *sum, struct context *context,
                             struct instr_content *content);

#endif
