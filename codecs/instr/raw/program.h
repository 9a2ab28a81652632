/* The raw profiles of one program differ only in their addresses, counts and values. This keeps the
 * rest of one, and recognises it in others: by comparing bytes, never by an id that a file could
 * forge. The check, the match and the sum each keep beside it what they made of those bytes. */
#ifndef CODECS_INSTR_RAW_PROGRAM_H
#define CODECS_INSTR_RAW_PROGRAM_H

#include "codecs/instr/raw/raw.h"

/* Where a record's data lies in its sections. The counters are those after any timestamp. */
struct record_place {
    uint32_t counters_at;
    uint32_t counters_size;
    uint32_t bitmap_at;
};

struct raw_program {
    uint64_t header[HEADER_FIELD_COUNT];
    uint64_t counters_address;
    struct bytes sections[RAW_SECTION_COUNT]; /* but for those that differ from run to run */
    struct bytes record_mask; /* the bits that every run has alike, for some records in a row */
    LIST(struct record_place) places; /* of each record */
    LIST(uint32_t) records_with_values;
};

/* All of these take a profile whose sections were found. */

/* False for the oldest versions, whose records point at their names, and for huge sections. */
bool raw_can_learn(const struct raw_profile *profile);

/* The same for all profiles of one program, and seldom for two. */
uint64_t raw_fingerprint(const struct raw_profile *profile);

/* Takes all the records of a well-formed profile. Failure shows in the budgets of the context and
 * of `arena`, where the program is made. */
struct raw_program raw_learn_program(struct context *context, struct raw_profile *profile,
                                     struct arena *arena);

bool raw_is_of_program(const struct raw_profile *profile, const struct raw_program *program);

static inline struct reader counters_at(struct reader section, struct record_place place)
{
    return reader_slice(section, place.counters_at, place.counters_size, 1);
}

#endif
