/* Adds up the values seen at value sites. */
#ifndef CODECS_INSTR_SUM_SITES_H
#define CODECS_INSTR_SUM_SITES_H

#include "codecs/instr/values.h"
#include "codecs/report/summing.h"

/* A function's sites of one kind. */
struct summed_sites {
    struct summed_site {
        struct value *values;
        uint16_t count;
        uint16_t capacity;
    } *items;
    size_t count;
};

struct summed_sites empty_sites(struct arena *arena, size_t count);

/* Both have the same number of sites. Each keeps its 255 hottest values. */
void add_sites(struct summing *summing, struct summed_sites *sum, const struct value_sites *sites,
               uint64_t weight, struct bytes function);

/* Among targets of equal count, the compiler promotes the first. So the order is LLVM's: that of
 * the file for a function with one record, and otherwise by value. */
enum tie_order { TIES_AS_READ, TIES_BY_VALUE };

/* Hottest first. */
struct value_sites load_sites(struct arena *arena, const struct summed_sites *sum,
                              enum tie_order ties);

#endif
