/* How alike the counts of two profiles are, by the measures of llvm-profdata overlap. */
#ifndef PROFCHECK_LIB_QUERY_OVERLAP_H
#define PROFCHECK_LIB_QUERY_OVERLAP_H

#include "lib/query/pairing.h"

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
