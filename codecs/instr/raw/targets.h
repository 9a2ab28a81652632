/* The call targets and vtables in a raw profile's values are addresses, which only the records of
 * the same profile can name. There are far fewer targets than records, so only the records that may
 * be targets are indexed. Failure shows in the budget. */
#ifndef CODECS_INSTR_RAW_TARGETS_H
#define CODECS_INSTR_RAW_TARGETS_H

#include "codecs/base/bit_set.h"
#include "codecs/instr/raw/raw.h"

struct raw_targets {
    struct bit_set marks; /* a few bits of each expected address */
    unsigned mark_bits;
    struct key_map records; /* from an address to the first record that has it */
};

/* Begin, expect each address, and then find their records. */
MUST_USE bool raw_begin_targets(struct context *context, struct arena *arena,
                                const struct raw_profile *profile, struct raw_targets *targets);

static inline uint64_t raw_target_mark(const struct raw_targets *targets, uint64_t address)
{
    return address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - targets->mark_bits);
}

static inline void raw_expect_target(const struct raw_targets *targets, uint64_t address)
{
    bit_set_add(targets->marks, raw_target_mark(targets, address));
}

void raw_find_targets(const struct raw_profile *profile, struct raw_targets *targets);

/* For an address that was expected. NO_INDEX if it is no function's. */
static inline size_t raw_record_called(const struct raw_targets *targets, uint64_t address)
{
    return key_map_find(&targets->records, address);
}

/* Each item has the sites of one function, by kind. */
typedef LIST(struct value_sites *) function_sites_list;

/* Turns the addresses in the profile's loaded values into name hashes, and unknown ones into 0. */
MUST_USE bool raw_resolve_values(struct context *context, const struct raw_profile *profile,
                                 const function_sites_list *functions);

#endif
