/* The tables of .debug_abbrev, which say what attributes an entry has, and in which forms. Each is
 * turned into steps that pass at once over whatever is unwanted and of a fixed size. So every step
 * takes a byte of the entry or yields a wanted attribute, however long the abbreviation is. */
#ifndef CODECS_DWARF_READ_ABBREVIATIONS_H
#define CODECS_DWARF_READ_ABBREVIATIONS_H

#include "codecs/dwarf/index.h"
#include "codecs/dwarf/read/forms.h"

/* The attributes that are wanted. */
enum attribute {
    AT_NAME,
    AT_LINKAGE_NAME,
    AT_DECL_LINE,
    AT_ABSTRACT_ORIGIN,
    AT_SPECIFICATION,
    AT_CALL_LINE,
    AT_CALL_COLUMN,
    AT_LOW_PC,
    AT_HIGH_PC,
    AT_ENTRY_PC,
    AT_RANGES,
    AT_LINE_TABLE,
    AT_SPLIT_FILE,
    AT_LOCATION,
    AT_CONST_VALUE,
    AT_STRINGS_BASE,
    AT_ADDRESSES_BASE,
    AT_RANGES_BASE,
    AT_UNWANTED
};

struct attribute_step {
    uint64_t operand; /* the value if the abbreviation has it; otherwise the code of the form */
    uint32_t skipped; /* bytes before the value */
    struct debug_form form;
    uint8_t attribute;
};

struct abbreviation {
    uint64_t code;
    uint64_t tag;
    struct item_run steps;
    uint32_t skipped; /* bytes after the last step */
    uint32_t present; /* a bit for each wanted attribute that it has */
    bool has_children;
};

/* All tables that have been taken. A table is a run of `all`, in order of the codes. */
struct abbreviations {
    LIST(struct abbreviation) all;
    LIST(struct attribute_step) steps;
    LIST(struct item_run) tables;
    struct key_map tables_by_key;
};

/* The table at `offset`, which is inside the section. Units that share one share the work. False
 * with a finding or an exhausted budget. */
MUST_USE bool take_abbreviations(struct context *context, struct abbreviations *known,
                                 struct reader section, uint64_t offset,
                                 struct debug_encoding encoding, struct item_run *table);

/* NULL if the table has no such code. It lasts until another table is taken. */
const struct abbreviation *find_abbreviation(const struct abbreviations *known,
                                             struct item_run table, uint64_t code);

#endif
