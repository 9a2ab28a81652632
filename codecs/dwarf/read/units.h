/* The headers of the units in .debug_info. */
#ifndef CODECS_DWARF_READ_UNITS_H
#define CODECS_DWARF_READ_UNITS_H

#include "codecs/dwarf/read/abbreviations.h"
#include "codecs/dwarf/read/sections.h"

#define NO_BASE UINT64_MAX

struct unit {
    uint64_t start; /* these two are offsets in .debug_info */
    uint64_t end;
    struct debug_encoding encoding;
    struct item_run abbreviations;

    /* From its first entry: where its part of each section of indexed values starts, or NO_BASE;
     * and the address that its ranges count from. */
    uint64_t strings_base;
    uint64_t addresses_base;
    uint64_t ranges_base;
    uint64_t base_address;
};

/* Takes the next unit off the rest of .debug_info. False with a finding or an exhausted budget. */
MUST_USE bool take_unit(struct context *context, const struct debug_sections *sections,
                        struct abbreviations *known, struct reader *rest, struct unit *unit,
                        struct reader *entries);

/* Whether it is one of DWARF 2 to 5. If not, there is a finding on `what`, as in "a unit". */
MUST_USE bool expect_known_version(struct context *context, uint64_t place, const char *what,
                                   unsigned version);

#endif
