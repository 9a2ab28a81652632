/* libdw knows no budget, and a crafted file can make it repeat work without end. These bound what
 * it can spend, so that it is charged before libdw is asked. */
#ifndef CODECS_DWARF_READ_COSTS_H
#define CODECS_DWARF_READ_COSTS_H

#include "codecs/dwarf/read/sections.h"

/* Charges for a unit, for which libdw decodes and keeps the table of abbreviations afresh. Raises
 * `most_attributes` to the most that one entry can have; they need take no bytes. */
MUST_USE bool charge_for_unit(struct context *context, struct reader abbreviations,
                              uint64_t *most_attributes);

/* The most entries that one step through a list of ranges can pass over, wherever it starts. */
uint64_t longest_range_step(const struct debug_sections *sections);

#endif
