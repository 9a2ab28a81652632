/* Decodes line tables, as LLVM's DWARFDebugLine does. Sequences are kept apart, since they overlap
 * wherever the linker has folded or discarded code. */
#ifndef CODECS_DWARF_READ_LINES_H
#define CODECS_DWARF_READ_LINES_H

#include "codecs/dwarf/read/sections.h"

/* Adds the rows and sequences of the table at `offset` in .debug_line, for a unit with addresses of
 * that size. False with a finding or an exhausted budget. */
MUST_USE bool take_line_table(struct context *context, const struct debug_sections *sections,
                              uint64_t offset, uint8_t address_size, struct frame_index *index,
                              struct item_run *sequences);

#endif
