/* The addresses of an entry's code: two attributes, or a list in .debug_ranges or .debug_rnglists.
 */
#ifndef CODECS_DWARF_READ_RANGES_H
#define CODECS_DWARF_READ_RANGES_H

#include "codecs/dwarf/read/entries.h"

/* Adds the ranges of the current entry, but for the empty ones and those marked as discarded. */
void take_entry_ranges(struct debug_walk *walk, uint32_t owner, owned_ranges *ranges);

#endif
