/* How alike the counts of two profiles are, by the measures of llvm-profdata overlap. */
#ifndef PROFCHECK_LIB_QUERY_OVERLAP_H
#define PROFCHECK_LIB_QUERY_OVERLAP_H

#include "lib/query/functions.h"

/* A function of the old profile, of the new, or of both. */
struct function_pair {
    const struct listed_function *before;
    const struct listed_function *after;
};

struct pairing {
    const profcheck_functions *before;
    const profcheck_functions *after;
    LIST(struct function_pair) pairs; /* every function is in one */
};

static inline bool has_same_form(struct function_pair pair)
{
    return pair.before->shown.hash == pair.after->shown.hash &&
           pair.before->shape == pair.after->shape;
}

static inline double share_of(uint64_t count, uint64_t total)
{
    return total > 0 ? (double)count / (double)total : 0;
}

static inline double distance(double a, double b)
{
    return a > b ? a - b : b - a;
}

/* Both from 0 to 1. */
struct overlap {
    double overlap;
    double similarity;
};

/* Failure shows in the budget. */
struct overlap measure_overlap(struct context *context, const struct pairing *pairing);

#endif
