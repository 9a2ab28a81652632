/* How a profile's functions stand to the binaries, apart from how often they ran.
 *
 * A standing depends on the profile's names, hashes, shapes, flags and build ids, on the match's
 * candidates in their order, and on the options limit_stale and allow_other_builds. So all raw
 * shards of one program have the same, and only their weights differ. */
#ifndef VALIDATORS_MATCH_STANDING_H
#define VALIDATORS_MATCH_STANDING_H

#include "validators/match/near_names.h"
#include "validators/match/overlap.h"

enum function_state {
    FUNCTION_STALE,
    FUNCTION_ABSENT,
    FUNCTION_OF_OTHER_STAGE, /* than the binaries are built for; never in a raw profile */
    FUNCTION_MATCHED
};

struct unmatched_function {
    struct hashed_name name;
    enum function_state state;
};

struct unmatched_record {
    size_t record;   /* counted through the whole file, as in a model's content */
    size_t function; /* an index into the unmatched functions */
};

/* Some functions of the chosen binaries, out of how many, and the name of the first. */
struct built_share {
    uint64_t count;
    uint64_t total;
    struct bytes first;
};

/* It points only into the arena that it was made in. */
struct standing {
    uint64_t flags;
    size_t module_count; /* of a raw file; 0 for any other */
    size_t name_count;

    size_t compared_count; /* of binaries */
    struct overlap nearest;
    overlap_list chosen; /* the nearest first */
    size_t rebuilt;      /* the one of which another build wrote some of it, or NO_INDEX */
    bool lacks_binary;   /* the profile shows that it is also from one that was not given */
    bool is_of_build_script;

    struct profcheck_share functions;
    LIST(struct unmatched_function) unmatched;
    LIST(struct unmatched_record) unmatched_records; /* in the file's order */
    struct near_pairs near[NEARNESS_COUNT];
    struct built_share unprofiled; /* that a raw shard lacks */

    /* For front-end counters and binaries with a mapping, with limit_stale. */
    bool measures_report;
    struct built_share lost; /* its total is 0 unless some are */
    lost_function_list lost_functions;
};

static inline uint64_t count_near(const struct standing *standing)
{
    return standing->near[NEAR_BUT_FOR_PATH].count + standing->near[NEAR_BUT_FOR_HASHES].count;
}

/* What one run adds to a standing: sums of counters, which saturate and leave out pseudo counts. */
struct weights {
    uint64_t total;
    uint64_t *of_unmatched; /* one for each of the standing's unmatched functions */
};

/* Counts and chooses, after match_begin, for a model that has functions and no detached data. It
 * reports nothing and leaves the match as it is. The standing is made in `arena`, and the rest is
 * charged to the match's context. NULL when either is exhausted. */
const struct standing *find_standing(const struct match *match, const struct instr_model *model,
                                     struct arena *arena);

/* For the steps that fill a standing. The copy is empty when memory ran out. */
struct bytes copy_name(struct arena *arena, struct bytes text);
uint64_t weight_of_record(const struct instr_function *record);

/* False when the budget is exhausted. */
MUST_USE bool weigh_model(struct context *context, const struct standing *standing,
                          const struct instr_model *model, struct weights *weights);

/* The last step: decides, reports, and fills the match. */
void report_standing(struct match *match, const struct standing *standing,
                     const struct weights *weights);

#endif
