/* One pass over all entries of .debug_info, in linear time. After a fault or at a limit the walk
 * has failed: it reports nothing more, and every function here finds nothing. */
#ifndef CODECS_DWARF_READ_ENTRIES_H
#define CODECS_DWARF_READ_ENTRIES_H

#include "codecs/dwarf/read/constants.h"
#include "codecs/dwarf/read/units.h"

struct debug_walk {
    struct context *context;
    struct debug_sections sections;
    struct debug_survey *survey;
    bool failed;

    /* The current entry. That of a unit has the depth 0. */
    const struct unit *unit;
    bool is_split;   /* its unit */
    uint64_t offset; /* in .debug_info */
    size_t depth;
    uint64_t tag;
    bool has_children;
    uint32_t present;
    struct debug_value values[AT_UNWANTED + 1];

    struct abbreviations abbreviations;
    LIST(struct unit) units; /* up to the current one */
    struct reader later_units;
    struct reader later_entries; /* of the current unit */
};

/* Takes the sections before `limit`, and stands before the first entry. */
void begin_walk(struct debug_walk *walk, struct context *context, const struct object *object,
                enum debug_section limit, struct debug_survey *survey);

/* False with a finding or an exhausted budget. */
static inline bool walk_is_sound(const struct debug_walk *walk)
{
    return !walk->failed && !walk->context->budget->exhausted;
}

/* Moves on in file order. False at the end. */
MUST_USE bool next_entry(struct debug_walk *walk);

/* After the end, returns to an entry that the walk has passed. */
void revisit_entry(struct debug_walk *walk, uint64_t offset);

/* Fails the walk, with a finding at the current entry. */
__attribute__((format(printf, 2, 3), cold)) void refuse_entry(struct debug_walk *walk,
                                                              const char *format, ...);

static inline bool has_attribute(const struct debug_walk *walk, enum attribute attribute)
{
    return (walk->present >> attribute & 1) != 0 && walk_is_sound(walk);
}

static inline bool has_code(const struct debug_walk *walk)
{
    return has_attribute(walk, AT_LOW_PC) || has_attribute(walk, AT_RANGES);
}

#endif
