/* A cache keeps the programs of a raw file that had no finding. In a later file with the very same
 * ones, their names are neither inflated nor hashed, and most records are not decoded. */
#ifndef VALIDATORS_INSTR_RAW_KNOWN_H
#define VALIDATORS_INSTR_RAW_KNOWN_H

#include "codecs/base/cache.h"
#include "codecs/instr/raw/program.h"
#include "validators/instr/common.h"

struct known_profile {
    struct raw_program program;
    bool has_compressed_names;
    LIST(struct record_place) counter_runs; /* the records' places, joined where they touch */
};

/* A whole file, since its profiles are also checked against each other. */
struct known_file {
    uint64_t
        cost[RESOURCE_COUNT]; /* the most that any shard spends without the cache, but for values */
    uint64_t size_without_values;
    LIST(struct known_profile) profiles;
    struct record_totals records;
    LIST(struct function_shape) shapes;
    const struct standing *standing; /* to the binaries, if the check has any */
};

/* What the cache has to do with a file. The check leaves it for the match. */
struct recognition {
    struct cache_search search;

    const struct known_file *known; /* if the file has passed as a shard of it */
    LIST(struct reader) counters;   /* the section of each profile of such a shard */

    bool is_worth_keeping; /* it was checked in full, without a finding */
    struct totals totals;
    struct budget after_check;
};

/* False if the check has no cache, or is of a kind that cannot use one. */
MUST_USE bool begin_file_search(const struct context *context, struct cache_search *search);

/* The next file that the input may be a shard of, or NULL. It passes over those whose full check
 * might reach a limit, which must then be reported. */
const struct known_file *next_known_file(const struct context *context,
                                         struct cache_search *search);

/* Adds what the file's names and records came to. */
void take_known_totals(struct context *context, const struct known_file *known,
                       struct totals *totals);

/* Makes the match's part of a known file in `arena`. NULL if it cannot. */
typedef const struct standing *standing_maker(struct arena *arena, const void *source);

/* Offers the input to the cache if it is worth keeping. With binaries this comes after the match,
 * and otherwise `make` is NULL. */
void remember_file(const struct context *context, const struct recognition *recognition,
                   standing_maker *make, const void *source);

#endif
