/* Once the sum has one raw profile of a program, it adds the others straight from their bytes,
 * without reading a name or building a model. It needs no cache for that. */
#ifndef CODECS_INSTR_SUM_SHARDS_H
#define CODECS_INSTR_SUM_SHARDS_H

#include "codecs/instr/sum/sum.h"

/* All zeros is an empty one. */
struct summed_programs {
    LIST(struct summed_program) programs;
    uint64_t size; /* in bytes, which is bounded */
};

/* Both take the context of a well-formed raw file. */

/* For a file that was just added, with the places of its records. */
void remember_programs(struct summed_programs *known, struct instr_sum *sum,
                       struct context *context, const size_t *places);

/* False if nothing was added: a profile of the file is not from a known program, or the context's
 * budget is exhausted. */
MUST_USE bool add_known_shard(struct summed_programs *known, struct instr_sum *sum,
                              struct context *context, uint64_t weight);

#endif
