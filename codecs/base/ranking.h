/* Sorting for lists that may have millions of items, where qsort would be most of the work. Both
 * borrow memory from the budget, and fail by exhausting it. */
#ifndef CODECS_BASE_RANKING_H
#define CODECS_BASE_RANKING_H

#include "codecs/base/sorting.h"

/* By value; equal ones keep their order. */
MUST_USE bool sort_placed_numbers(struct budget *budget, struct placed_number *numbers,
                                  size_t count);

/* Sorts the strings and drops repeats. Sets ranks[place] to where each went, and returns how many
 * are left, or 0 on failure. */
size_t rank_strings(struct budget *budget, struct placed_bytes *strings, size_t count,
                    size_t *ranks);

#endif
