/* How alike the counts of two profiles are, by the measures of llvm-profdata overlap. */
#ifndef PROFCHECK_LIB_QUERY_OVERLAP_H
#define PROFCHECK_LIB_QUERY_OVERLAP_H

#include "lib/query/functions.h"

/* A function of the old profile, of the new, or of both. */
struct function_pair {
    const struct listed_function *before;
    const struct listed_function *after;
};

/* The functions of one profile, or of one stage of it. */
struct side {
    struct function_list list;
    double total; /* which shares are taken of */
};

struct pairing {
    struct side before;
    struct side after;
    LIST(struct function_pair) pairs; /* every function is in one */
};

static inline bool has_same_form(struct function_pair pair)
{
    return pair.before->shown.hash == pair.after->shown.hash &&
           pair.before->shape == pair.after->shape;
}

/* These sums do not saturate, so shares of them add up to 1. */
double total_of_function(const struct profcheck_function *function);
double total_of_list(const struct function_list *list);

static inline double share_of(double count, double total)
{
    return total > 0 ? count / total : 0;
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
