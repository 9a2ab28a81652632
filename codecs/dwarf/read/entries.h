/* One pass over all entries of .debug_info, in time that is linear or charged to the budget. After
 * a fault or at a limit the walk has failed, and every function here finds nothing. */
#ifndef CODECS_DWARF_READ_ENTRIES_H
#define CODECS_DWARF_READ_ENTRIES_H

#include "codecs/dwarf/read/session.h"

#include <dwarf.h>

enum attribute {
    AT_NAME,
    AT_LINKAGE_NAME,
    AT_DECL_LINE,
    AT_ORIGIN, /* the abstract origin, or else the specification */
    AT_CALL_LINE,
    AT_CALL_COLUMN,
    AT_CODE, /* a low address, or ranges */
    AT_LINE_TABLE,
    AT_SPLIT_FILE,
    AT_LOCATION,
    AT_CONST_VALUE,
    ATTRIBUTE_COUNT
};

struct debug_walk {
    struct context *context;
    struct debug_sections sections;
    struct debug_survey *survey;
    Dwarf *dwarf;
    bool failed;

    /* The current entry. That of a unit has the depth 0. */
    Dwarf_Die entry;
    uint64_t offset; /* in .debug_info */
    size_t depth;
    int tag;
    bool is_split; /* its unit */

    /* After load_attributes. */
    Dwarf_Attribute attributes[ATTRIBUTE_COUNT];
    unsigned present;

    LIST(uint64_t) unit_bounds; /* for each unit, its first entry and its end */
    size_t units_entered;
    uint64_t work_per_entry;
    uint64_t work_per_range;
};

typedef void walk_task(struct debug_walk *walk, void *state);

/* Takes the sections before `limit`, and runs the task unless there is nothing to walk. False with
 * a finding or an exhausted budget. */
MUST_USE bool walk_debug_info(struct context *context, const struct object *object,
                              enum debug_section limit, struct debug_survey *survey,
                              walk_task *task, void *state);

static inline bool walk_is_sound(const struct debug_walk *walk)
{
    return !walk->failed && !walk->context->budget->exhausted;
}

/* Moves on in file order. False at the end. The attributes of a unit's entry are then loaded. */
MUST_USE bool next_entry(struct debug_walk *walk);

/* After the end, returns to an entry that the walk has passed, and loads its attributes. */
void revisit_entry(struct debug_walk *walk, uint64_t offset);

/* Fails the walk, with a finding at the current entry. */
void refuse_entry(struct debug_walk *walk, const char *message);

void load_attributes(struct debug_walk *walk);

static inline bool has_attribute(const struct debug_walk *walk, enum attribute attribute)
{
    return walk_is_sound(walk) && (walk->present >> attribute & 1) != 0;
}

/* These give 0 or NULL for an attribute that is absent. A text is in the kept arena, and a
 * reference is an offset in .debug_info. */
uint64_t attribute_number(struct debug_walk *walk, enum attribute attribute);
const char *attribute_text(struct debug_walk *walk, enum attribute attribute);
uint64_t attribute_reference(struct debug_walk *walk, enum attribute attribute);

/* The address of a variable that has a fixed one; otherwise all ones. */
uint64_t static_address(struct debug_walk *walk);

/* Adds the ranges of the entry's code that are not empty. */
void add_entry_ranges(struct debug_walk *walk, uint32_t owner, owned_ranges *ranges);

#endif
