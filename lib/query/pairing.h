/* Which function of one profile is which of another. */
#ifndef PROFCHECK_LIB_QUERY_PAIRING_H
#define PROFCHECK_LIB_QUERY_PAIRING_H

#include "lib/query/functions.h"

/* A function of the old profile, of the new, or of both. */
struct function_pair {
    const struct listed_function *before;
    const struct listed_function *after;
};

/* The functions of one profile, or of one stage of it. */
struct side {
    const struct function_list *list;          /* of all stages */
    LIST(struct function_reference) functions; /* hottest first */
    struct profcheck_activity activity;
    double total; /* which shares are taken of */
};

struct pairing {
    struct side before;
    struct side after;
    LIST(struct function_pair) pairs; /* every function is in one, unless it is left out */
};

static inline bool has_same_form(struct function_pair pair)
{
    return pair.before->shown.hash == pair.after->shown.hash &&
           pair.before->shape == pair.after->shape;
}

/* Context-sensitive PGO has a second. */
enum { STAGE_COUNT = 2 };

/* Functions that are idle and alike in both profiles are left out. Failure shows in the budget. */
void pair_functions(struct context *context, const struct function_list *before,
                    const struct function_list *after, struct pairing stages[static STAGE_COUNT]);

/* This sum does not saturate, so shares of a side's total add up to 1. */
double total_of_function(const struct profcheck_function *function);

#endif
