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

/* All of it is in the context's kept arena. */
struct function_list {
    const char *unit; /* what is counted; only lists of one unit can be compared */
    bool are_samples;
    bool are_allocations;
    bool is_by_context; /* the total and the overlap are those of `contexts` */
    bool has_hashed_names;
    LIST(struct listed_function) functions;
    LIST(struct listed_context) contexts; /* which several functions may share */
};

/* Escaped and terminated. Empty when memory ran out. */
const char *printable_name(struct arena *arena, struct bytes name);

/* The same for the name that a binary has for it, or else for its digits. In the kept arena. */
const char *printable_guid(struct binary_names *names, uint64_t guid);

#endif
