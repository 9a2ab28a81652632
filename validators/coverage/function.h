/* Checks one function's mapping. Each expression, file id and condition is visited once, and the
 * walks keep their place in lists that serve one function after another. */
#ifndef VALIDATORS_COVERAGE_FUNCTION_H
#define VALIDATORS_COVERAGE_FUNCTION_H

#include "codecs/coverage/content.h"
#include "codecs/report/context.h"

/* What it takes to evaluate a counter, or all of a function's. */
struct demand {
    uint64_t counter_count;
    uint64_t offset; /* of the field that names the last of those counters */
    uint64_t steps;  /* in llvm-cov, which remembers no result */
    uint64_t depth;  /* of the expressions */
};

struct expression_state {
    enum { UNSEEN, OPEN, DONE } progress;
    enum counter_tag tag; /* of the references to it */
    struct demand demand;
};

struct region_span {
    size_t next;
    size_t end;
};

/* Conditions do not say which decision is theirs, and releases differ in how they tell. */
struct grouping {
    LIST(const struct region *) slots; /* for each decision in turn, its conditions by id */
    const struct region *stray;        /* a condition without a place, or an unfilled decision */
    bool nests;
};

struct decision {
    const struct region *region;
    size_t file;
    size_t first_slot;
    uint32_t missing;
};

struct condition_state {
    uint32_t unvisited_predecessors;
    uint64_t paths; /* from the first condition to this one */
};

struct function_check {
    struct context *context;
    struct function_mapping mapping;
    uint32_t raw_version; /* of the data records, or 0 */

    struct demand demand;
    uint64_t nested_branches; /* each counts once for each expansion around it */
    uint64_t bitmap_size;
    uint64_t bitmap_offset; /* of the decision that needs most of it */

    LIST(struct expression_state) expressions;
    LIST(size_t) pending;
    LIST(bool) is_expanded;
    LIST(struct region_span) spans;
    LIST(const struct region *) mcdc_walk; /* decisions and conditions, in the order of the tree */
    LIST(struct decision) decisions;
    LIST(size_t) owners; /* of each file id: the decision that expands it, or NO_INDEX */
    struct grouping by_range;
    struct grouping by_nesting;
    LIST(struct condition_state) conditions;
};

/* Each is false, with a finding or an exhausted budget, at a fault. */

/* Sets the demand. */
MUST_USE bool check_expressions(struct function_check *check);

/* Checks the regions of each file id, and the tree of expansions. Lists the MC/DC regions. */
MUST_USE bool check_regions(struct function_check *check);

/* Sets the size of the bitmap, and adds to the steps. */
MUST_USE bool check_decisions(struct function_check *check);

/* For check_decisions, once the decisions are listed. They fill `by_range` as llvm-cov does up to
 * 22, and `by_nesting` as it does from 23. They fail only by exhausting the budget. */
MUST_USE bool group_by_range(struct function_check *check);
MUST_USE bool group_by_nesting(struct function_check *check);

#endif
