/* Gives each region of a valid mapping its counts. Each expression is computed once, without
 * recursion, and the lists serve one function after another. */
#ifndef CODECS_COVERAGE_HITS_EVALUATION_H
#define CODECS_COVERAGE_HITS_EVALUATION_H

#include "codecs/base/numbers.h"
#include "codecs/coverage/content.h"

/* Counts wrap around, so a difference of counters that do not agree comes out above INT64_MAX. */
static inline bool is_negative(uint64_t count)
{
    return count > INT64_MAX;
}

static inline uint64_t at_least_zero(uint64_t count)
{
    return is_negative(count) ? 0 : count;
}

struct region_counts {
    uint64_t of[2]; /* as the region's counters; an expansion has the first of what it expands */
};

struct computed {
    uint64_t value;
    bool is_known;
};

struct evaluation {
    LIST(struct region_counts) regions;

    LIST(struct computed) expressions;
    LIST(struct computed) files; /* the count that each file id starts with */
    LIST(uint32_t) pending;
};

/* `counters` is NULL for a function that has not run. False if a region needs a counter that is not
 * there, or when memory ran out. */
MUST_USE bool evaluate_mapping(struct arena *arena, const struct function_mapping *mapping,
                               const struct numbers *counters, struct evaluation *evaluation);

#endif
