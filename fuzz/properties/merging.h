/* The one place where the fuzzers and the transcript drive a merge. */
#ifndef FUZZ_PROPERTIES_MERGING_H
#define FUZZ_PROPERTIES_MERGING_H

#include <profcheck.h>

#include "codecs/base/bytes.h"

enum { MAX_SHARDS = 12 };

struct shard {
    struct bytes file;
    uint64_t weight;
};

/* A result is NULL only if there was no memory for it. */
struct merged {
    profcheck_result *sum;
    profcheck_result *shards[MAX_SHARDS];
    bool was_added[MAX_SHARDS];
};

/* Checks the shards and adds them up. They and the options must last until free_merged. */
struct merged merge_shards(const struct shard *shards, size_t count,
                           const struct profcheck_options *options);

void free_merged(struct merged *merged);

/* Copies the shards that were added to `added`, and gives their number. */
size_t keep_added(const struct merged *merged, const struct shard *shards, size_t count,
                  struct shard *added);

/* The file that the sum converts to, which lasts as long as the sum. Empty if there is none. */
struct bytes merged_file(const struct merged *merged, unsigned llvm);

#endif
