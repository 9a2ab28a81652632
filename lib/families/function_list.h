/* The functions of a profile in one form for all families, for queries and comparisons. */
#ifndef LIB_FAMILIES_FUNCTION_LIST_H
#define LIB_FAMILIES_FUNCTION_LIST_H

#include "validators/match/names.h"

struct listed_function {
    struct profcheck_function shown; /* first, so that a caller's pointer leads back here */
    uint64_t id;          /* the same for the function in any profile, whatever its hash */
    uint64_t shape;       /* counters are compared only if hash and shape agree */
    const uint64_t *keys; /* else NULL: what each counter counts, the same in any profile */
    bool ran;
    bool is_second_stage; /* of context-sensitive PGO, which has records of its own */
};

/* The bytes of an allocation context, or one counter of a calling context. */
struct listed_context {
    uint64_t key; /* the same in any profile */
    uint64_t count;
};

/* A function that never ran, in the few bytes that a comparison needs of it. */
struct idle_function {
    struct bytes name; /* not escaped; it may lie in the input */
    uint64_t id;
    uint64_t hash;
    uint64_t shape;
    bool is_second_stage;
};

/* A family may list every function in full whatever the purpose. But for the first, it may leave
 * out the calls. */
enum list_purpose {
    LIST_ALL,
    LIST_HOTTEST,      /* it may leave out those that cannot be among them */
    LIST_FOR_COMPARING /* it may put functions into `idle` */
};

/* All of it is in the context's kept arena. The caller sets the first two. */
struct function_list {
    enum list_purpose purpose;
    size_t hottest_count;

    const char *unit; /* what is counted; only lists of one unit can be compared */
    bool are_samples;
    bool are_allocations;
    bool is_by_context; /* the total and the overlap are those of `contexts` */
    bool has_hashed_names;
    LIST(struct listed_function) functions;
    LIST(struct listed_context) contexts; /* which several functions may share */
    LIST(struct idle_function) idle;
    struct profcheck_activity left_out; /* of the functions that are in neither list */
    uint64_t least_hotness;             /* that a function needs to be among the hottest */
};

static inline bool may_be_among_hottest(const struct function_list *list, uint64_t hotness)
{
    return list->hottest_count > 0 && hotness >= list->least_hotness;
}

static inline void count_function(struct profcheck_activity *activity, bool ran, uint64_t total)
{
    activity->functions++;
    activity->executed += ran;
    add_saturating(&activity->total_count, total);
}

static inline void count_listed(struct profcheck_activity *activity,
                                const struct function_list *list,
                                const struct listed_function *function)
{
    count_function(activity, function->ran, list->is_by_context ? 0 : function->shown.total);
}

/* See profcheck_hotness_of. */
const char *hotness_of(const struct function_list *list);

uint64_t total_of_contexts(const struct function_list *list);

struct function_reference {
    const struct listed_function *to;
};

/* Both sort hottest first, then by name and hash. Failure shows in the budget. */
void sort_references(struct budget *budget, struct function_reference *functions, size_t count);
void sort_hottest_first(struct budget *budget, struct function_list *list);

/* Sorts the functions, and leaves out all but the hottest. */
void keep_hottest(struct budget *budget, struct function_list *list);

/* Escaped and terminated. Empty when memory ran out. */
const char *printable_name(struct arena *arena, struct bytes name);

/* The same for the name that a binary has for it, or else for its digits. In the kept arena. */
const char *printable_guid(struct binary_names *names, uint64_t guid);

#endif
