/* The sections of DWARF that are read. */
#ifndef CODECS_DWARF_READ_SECTIONS_H
#define CODECS_DWARF_READ_SECTIONS_H

#include "codecs/dwarf/index.h"

enum debug_section {
    DEBUG_INFO,
    DEBUG_ABBREV,
    DEBUG_STR,
    DEBUG_LINE_STR,
    DEBUG_STR_OFFSETS,
    DEBUG_ADDR,
    DEBUG_RANGES,
    DEBUG_RNGLISTS,
    DEBUG_LINE,
    DEBUG_SECTION_COUNT
};

/* As in ELF. */
extern const char *const debug_section_names[DEBUG_SECTION_COUNT];

/* Inflated, and empty where the object has none. The two of strings end in a zero byte, and are in
 * the kept arena. */
struct debug_sections {
    const struct object *object;
    struct reader bytes[DEBUG_SECTION_COUNT];
};

/* Takes the sections before `limit`. False with a finding or an exhausted budget. */
MUST_USE bool take_debug_sections(struct context *context, const struct object *object,
                                  enum debug_section limit, struct debug_sections *sections);

/* Whether the DWARF refers to a second file, which several binaries share. */
bool has_supplement(const struct object *object);

#endif
