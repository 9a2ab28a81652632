/* Gives each address one owner. In sound DWARF the answer is plain, but GNU ld leaves discarded
 * functions at address 0, where they can cover live code. Only LLVM's own rules then give its
 * frames. Both functions add to `settled` in the kept arena; failure shows in the budget. */
#ifndef CODECS_DWARF_READ_OWNERS_H
#define CODECS_DWARF_READ_OWNERS_H

#include "codecs/dwarf/index.h"

/* A unit goes on owning for as long as it covers; then the first in the file takes over. */
void settle_units(struct context *context, const owned_ranges *claims, size_t unit_count,
                  owned_ranges *settled);

/* For the scopes of one unit, in file order: a later claim cuts into the one that it starts in. */
void settle_scopes(struct context *context, const owned_ranges *claims, owned_ranges *settled);

#endif
