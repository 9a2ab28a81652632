/* Making one MIB of two that measure the same allocation context. */
#ifndef CODECS_MEMPROF_COMBINE_H
#define CODECS_MEMPROF_COMBINE_H

#include "codecs/memprof/mib.h"

/* Adds a later dump of the same process, exactly as LLVM does. Sums wrap at their field's width. */
void add_later_dump(struct mib *mib, const struct mib *later);

/* Adds another run, `weight` times. Any order of runs gives the same MIB. All sums have 64 bits
 * until narrow_mib. False if one has become too large for its field. */
bool add_other_run(struct mib *mib, const struct mib *other, uint64_t weight);

/* Stops each sum at the largest that its field holds, and keeps the averages that compilers use. */
void narrow_mib(struct mib *mib);

#endif
