/* The counters of a profile, found as llvm-cov finds them: by a function's name and hash. */
#ifndef CODECS_COVERAGE_HITS_RECORDS_H
#define CODECS_COVERAGE_HITS_RECORDS_H

#include "codecs/base/key_map.h"
#include "codecs/base/numbers.h"

struct profile_records {
    struct key_map by_function;
    struct key_map names;
    LIST(struct numbers) counters;
};

enum presence {
    RECORD_ABSENT,     /* the function has not run */
    RECORD_MISMATCHED, /* the profile has the name only with other hashes */
    RECORD_FOUND
};

struct found_record {
    enum presence presence;
    struct numbers counters;
};

static inline struct profile_records profile_records_in(struct arena *arena, uint64_t seed)
{
    return (struct profile_records){.by_function = key_map_in(arena, seed),
                                    .names = key_map_in(arena, seed)};
}

/* One key for two numbers that a file chooses. */
static inline uint64_t key_of_pair(uint64_t first, uint64_t second, uint64_t seed)
{
    return scatter_widely(first, seed) ^ second;
}

/* It borrows the counters. The first record of a function stays. Failure shows in the budget. */
void add_profile_record(struct profile_records *records, uint64_t name_hash, uint64_t hash,
                        struct numbers counters);

struct found_record find_profile_record(const struct profile_records *records, uint64_t name_hash,
                                        uint64_t hash);

#endif
