/* The first step of a match of counters: counts what a profile and a binary have in common. */
#ifndef VALIDATORS_MATCH_OVERLAP_H
#define VALIDATORS_MATCH_OVERLAP_H

#include "validators/match/counters.h"

/* The records of the profile that have one name, hash and shape. */
struct profiled {
    const struct hashed_name *name;
    const struct instr_function *function;
    size_t next;     /* with the same name, or NO_INDEX */
    bool is_matched; /* by a claimed binary */
    /* These are kept in the first with its name. */
    bool is_named; /* by a claimed binary */
    bool name_is_matched;
    bool is_stray;
};

struct profile_index {
    struct context *context;
    const struct instr_model *model;
    LIST(struct profiled) functions;
    size_t *function_of_record;
    struct key_map by_name; /* to the first function with that name */
    bool has_stage[2];      /* plain and context-sensitive, in the claimed binaries */

    /* A raw file has a module for each program or library that wrote to it. One whose build id no
     * binary has is a stray, and so are its names. */
    size_t module_count;
    size_t stray_module_count;
    size_t stray_name_count;
};

/* The first function with that name, or NULL. */
static inline const struct profiled *first_named(const struct profile_index *index, uint64_t name)
{
    const size_t first = key_map_find(&index->by_name, name);
    return first != NO_INDEX ? &index->functions.items[first] : NULL;
}

/* How a binary's functions stand to the profile's. */
struct overlap {
    size_t candidate; /* an index into the match's */
    uint64_t total;
    uint64_t named;
    uint64_t newly_named; /* by no binary that is claimed */
    uint64_t stray_named;
    uint64_t matched;
    bool is_claimed;
};

typedef LIST(struct overlap) overlap_list;

/* False when the budget is exhausted. */
MUST_USE bool index_profile(const struct match *match, const struct instr_model *model,
                            struct profile_index *index);

/* Whether the binary has enough functions for the profile's names, and none that the profile lacks
 * or has otherwise. Programs that share a library differ at about one place, so the search begins
 * at `*place`, and leaves there where it found a difference. */
bool may_be_whole(struct profile_index *index, const struct match *match, size_t candidate,
                  size_t *place);

/* Both take time in proportion to the binary's functions. The second also marks the functions of
 * the profile that the binary accounts for. */
struct overlap measure_binary(struct profile_index *index, const struct match *match,
                              size_t candidate);
struct overlap claim_binary(struct profile_index *index, const struct match *match,
                            size_t candidate);

#endif
