/* Our sums, held against LLVM's. */
#ifndef FUZZ_PROPERTIES_MERGE_AGREEMENT_H
#define FUZZ_PROPERTIES_MERGE_AGREEMENT_H

#include "fuzz/properties/merging.h"

/* The one release whose oracle merges. */
enum { MERGING_LLVM = 22 };

/* Takes shards that this release reads, and the file that we made of them. Gives NULL, or what went
 * wrong. What it does not compare differs on purpose; see docs/merge.md. */
typedef const char *merging_judge(const struct shard *shards, size_t count, struct bytes ours);

merging_judge instr_merging_fault;
merging_judge sample_merging_fault;

/* Keeps the shards as the disputed files 1, 2 and so on, and prints their weights. */
void keep_disputed_shards(const struct shard *shards, size_t count);

#endif
