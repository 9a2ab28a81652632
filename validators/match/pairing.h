/* Finds the object that wrote a correlated profile, and the records that it left out of it. */
#ifndef VALIDATORS_MATCH_PAIRING_H
#define VALIDATORS_MATCH_PAIRING_H

#include "validators/match/counters.h"
#include "validators/match/debug_info.h"

/* Where a section that the runtime copies is linked, without its end marks. */
struct linked_range {
    uint64_t address;
    uint64_t size;
};

/* Empty if the object has no such section, or is not linked. */
struct linked_range linked_range_of(const struct object *object, enum section_role role);

/* One object of one binary. */
struct source {
    struct candidate *candidate;
    size_t index;
};

static inline const struct object *object_of(struct source source)
{
    return &source.candidate->binary->file->objects.items[source.index];
}

static inline const struct object_identity *identity_of(struct source source)
{
    return &source.candidate->binary->identities[source.index];
}

/* What an object has to say whose the counters are. */
struct records {
    const struct instrumented *program; /* NULL if it has no correlated records to give */
    const struct binary_part *faulty;   /* the part that has them, but cannot be read */
    bool need_debug_info;               /* they are there, if anywhere */
    bool lacks_debug_info;
    struct debug_answer debug; /* all zeros unless that was read */
};

/* One of the profiles in a file, and where it is from. */
struct pairing {
    struct detached_data data;
    uint64_t slot_size;
    bool is_flagged;      /* as correlated through debug information, which only IR builds do */
    struct source source; /* without a candidate if all have other ids */
    uint64_t slots_in_source;
    struct records records; /* only if the source has as many slots as the profile */
    bool is_ambiguous;
};

/* The work is charged to `context`. Nothing is reported. */
struct pairing pair_up(const struct match *match, struct context *context,
                       const struct instr_model *model, const struct raw_profile_layout *profile);

/* Marks the source's binary as one that the profile is from, and with it those that have the same
 * build id: a program and its separate debug information are one binary. */
void mark_source(const struct match *match, struct source source);

#endif
