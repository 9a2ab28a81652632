/* What the attributes of the current entry mean. A value is followed into other sections only when
 * it is asked for. One that is absent gives 0 or NULL, and one that is wrong also fails the walk.
 */
#ifndef CODECS_DWARF_READ_ATTRIBUTES_H
#define CODECS_DWARF_READ_ATTRIBUTES_H

#include "codecs/dwarf/read/entries.h"

uint64_t take_entry_number(struct debug_walk *walk, enum attribute attribute);
uint64_t take_entry_address(struct debug_walk *walk, enum attribute attribute);

/* In another section. Before DWARF 4 it has the form of a number. */
uint64_t take_entry_offset(struct debug_walk *walk, enum attribute attribute);

/* In the kept arena. */
const char *take_entry_text(struct debug_walk *walk, enum attribute attribute);

/* The offset in .debug_info of the abstract origin, or else of the specification. */
uint64_t take_entry_origin(struct debug_walk *walk);

/* The address of a variable that has a fixed one; otherwise all ones. */
uint64_t take_static_address(struct debug_walk *walk);

/* Where the entry's list of ranges starts in its section. */
uint64_t take_ranges_offset(struct debug_walk *walk);

/* From the unit's part of .debug_addr. */
uint64_t take_indexed_address(struct debug_walk *walk, uint64_t index);

#endif
