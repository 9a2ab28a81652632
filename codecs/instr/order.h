/* The order of functions in a dump and in a new file: by name, and then by hash. */
#ifndef CODECS_INSTR_ORDER_H
#define CODECS_INSTR_ORDER_H

#include "codecs/instr/content.h"

/* `name_ranks` is by index in the content's names. Gives for each function, in order, the rank of
 * its name and its place in the content. Equal functions keep their order: when they disagree,
 * LLVM's merge keeps the first. NULL when memory ran out. */
struct placed_number *order_functions(const struct instr_content *content, struct arena *arena,
                                      const size_t *name_ranks);

/* Puts the functions in that order, and gives those of one name the same index for it. False when
 * memory ran out. */
MUST_USE bool sort_functions(struct instr_content *content);

/* The same, but the names may stay in the order that they have, which is much quicker. */
MUST_USE bool group_functions(struct instr_content *content);

#endif
