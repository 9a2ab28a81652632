/* The first step of a match of counters: counts what a profile and a binary have in common. */
#ifndef VALIDATORS_MATCH_OVERLAP_H
#define VALIDATORS_MATCH_OVERLAP_H

#include "validators/match/counters.h"

/* The records of the profile that have one name, hash and shape. */
struct profiled {
    const struct hashed_name *name;
    const struct instr_function *function;
    size_t next; /* with the same name, or NO_INDEX */
    /* What the claimed binaries have of it. The last two are kept in the first with its name. */
    bool is_matched;
    bool is_named;
    bool name_is_matched;
};

struct profile_index {
    struct context *context;
    const struct instr_model *model;
    LIST(struct profiled) functions;
    size_t *function_of_record;
    struct key_map by_name; /* to the first function with that name */
    bool has_stage[2];      /* plain and context-sensitive, in the claimed binaries */
};

/* How a binary's functions stand to the profile's. */
struct overlap {
    size_t candidate; /* an index into the match's */
    uint64_t total;
    uint64_t named;
    uint64_t newly_named; /* by no binary that is claimed */
    uint64_t matched;
    bool is_claimed;
};

typedef LIST(struct overlap) overlap_list;

/* False when the budget is exhausted. */
MUST_USE bool index_profile(struct context *context, const struct instr_model *model,
                            struct profile_index *index);

/* Both take time in proportion to the binary's functions. The second also marks the functions of
 * the profile that the binary accounts for. */
struct overlap measure_binary(struct profile_index *index, const struct match *match,
                              size_t candidate);
struct overlap claim_binary(struct profile_index *index, const struct match *match,
                            size_t candidate);

#endif
