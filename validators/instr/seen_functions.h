/* The functions of a file so far, to tell when one repeats. Few do, so most are only appended: a
 * map of them all would cost each a miss in the processor's cache. */
#ifndef VALIDATORS_INSTR_SEEN_FUNCTIONS_H
#define VALIDATORS_INSTR_SEEN_FUNCTIONS_H

#include "codecs/report/context.h"

/* All zeros to begin with. */
struct seen_functions {
    LIST(struct function_shape) shapes;
    uint64_t *filter; /* a Bloom filter, with all of a function's bits in one word */
    size_t filter_size;
    unsigned scans;
    struct key_map by_key; /* of the first so many shapes, once scanning has got too dear */
};

/* The earlier function with this name and hash; or else NULL, and the function is added. */
const struct function_shape *see_function(struct context *context, struct seen_functions *seen,
                                          const struct function_shape *shape);

/* Fetches from memory what seeing a function of that name will need. */
void foresee_function(const struct seen_functions *seen, uint64_t name_hash);

#endif
