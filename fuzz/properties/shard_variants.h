/* Makes the shards of several runs from one raw profile. */
#ifndef FUZZ_PROPERTIES_SHARD_VARIANTS_H
#define FUZZ_PROPERTIES_SHARD_VARIANTS_H

#include "codecs/base/arena.h"
#include "fuzz/properties/merging.h"

enum { VARIANT_COUNT = 4 };

/* Fills `shards` with copies that have weights, and mostly differ as runs do: in counts, bitmaps,
 * values and addresses. Some differ anywhere, and so are of another program, or damaged; some hold
 * two profiles. The file's bytes decide all of that. */
void make_shard_variants(struct arena *arena, struct bytes file,
                         struct shard shards[static VARIANT_COUNT]);

#endif
