/* The shards of one program differ only in their addresses, counts and values. A cache keeps the
 * rest of a shard that had no finding. In a later file with the very same bytes there, those need
 * no second check: its names are neither inflated nor hashed, and most records are not decoded. */
#ifndef VALIDATORS_INSTR_RAW_KNOWN_H
#define VALIDATORS_INSTR_RAW_KNOWN_H

#include "codecs/base/shelf.h"
#include "codecs/instr/raw/raw.h"
#include "validators/instr/common.h"

/* Bytes of the section of counters. */
struct counter_run {
    size_t start;
    size_t size;
};

struct known_profile {
    uint64_t header[HEADER_FIELD_COUNT];
    uint64_t counters_address;
    struct bytes sections[RAW_SECTION_COUNT]; /* but for those that differ from run to run */
    bool has_compressed_names;

    /* Where the rest is. */
    LIST(struct counter_run) counters;
    LIST(size_t) timestamps;
    LIST(size_t) records_with_values;
};

/* The options that decide what a check finds and keeps. */
struct check_wishes {
    bool description;
    bool shapes;
    bool ignored[RULE_COUNT];
};

/* A whole file, since its profiles are also checked against each other. */
struct known_program {
    struct check_wishes wishes;
    uint64_t cost[RESOURCE_COUNT]; /* the most that a full check of any shard spends */
    LIST(struct known_profile) profiles;
    struct bytes record_mask; /* the bits that every shard has alike, for some records in a row */

    /* What the names and records came to. */
    uint64_t functions;
    uint64_t bitmap_bytes;
    bool has_plain_function;
    const char *ir_only_content;
    const struct function_shape *shapes;
    size_t shape_count;
};

/* False if the check has no cache, or is of a kind that cannot use one. */
MUST_USE bool begin_program_search(const struct context *context, struct shelf_search *search);

/* The next program that the input may be a shard of, or NULL. It passes over those whose full check
 * might reach a limit, which must then be reported. */
const struct known_program *next_known_program(const struct context *context,
                                               struct shelf_search *search);

/* The program's profile that has the same bytes as this one, whose sections were found; or NULL. */
const struct known_profile *match_known_profile(const struct known_program *program,
                                                const struct raw_profile *profile);

/* Adds what the program's names and records came to. */
void take_known_totals(struct context *context, const struct known_program *program,
                       struct totals *totals);

/* For an input whose profiles were just checked in full, without a finding. */
void remember_program(const struct context *context, const struct shelf_search *search,
                      const struct totals *totals);

#endif
