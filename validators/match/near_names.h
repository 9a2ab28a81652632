/* Finds the absent functions that a binary has under nearly the same name, which tells why they are
 * absent. */
#ifndef VALIDATORS_MATCH_NEAR_NAMES_H
#define VALIDATORS_MATCH_NEAR_NAMES_H

#include "validators/match/match.h"

enum nearness {
    NEAR_BUT_FOR_PATH,   /* a static function, whose name tells its source file */
    NEAR_BUT_FOR_HASHES, /* a Rust symbol */
    NEARNESS_COUNT
};

struct near_pairs {
    uint64_t count; /* of absent functions */
    struct bytes first_in_profile;
    struct bytes first_in_binary;
    size_t first_candidate;
};

struct absent_name {
    struct bytes name;
    uint64_t count; /* of the functions that are near it and still lack a pair */
};

/* Add all absent functions, then offer those that only the binaries have. Names are not copied. */
struct near_search {
    struct context *context;
    struct key_map by_stem;
    LIST(struct absent_name) absent;
    uint64_t rust_count; /* of the absent */
    struct near_pairs pairs[NEARNESS_COUNT];
};

static inline struct near_search near_search_in(struct context *context)
{
    return (struct near_search){.context = context,
                                .by_stem = key_map_in(context->arena, context->hash_seed)};
}

/* `hash` is that of the function's control flow. */
void add_absent_name(struct near_search *search, struct bytes name, uint64_t hash);
void offer_near_name(struct near_search *search, struct bytes name, uint64_t hash,
                     size_t candidate);

/* Settles `pairs`. */
void end_near_search(struct near_search *search);

/* Each pair with a count gets its warning. */
void report_near_names(struct context *context, const struct near_pairs pairs[NEARNESS_COUNT]);

/* The remedy for the pairs, if they are most of so many absent functions; otherwise NULL. */
const char *remedy_for_near_names(const struct near_pairs pairs[NEARNESS_COUNT], uint64_t absent);

/* Whether Cargo gave this symbol to a function of a build script. */
bool is_of_build_script(struct bytes name);

#endif
