#include "fuzz/properties/merging.h"

struct merged merge_shards(const struct shard *shards, size_t count,
                           const struct profcheck_options *options)
{
    assert(count <= MAX_SHARDS);
    struct merged merged = {0};
    profcheck_merge *merge = profcheck_merge_new(options);
    if (!merge) {
        return merged;
    }
    for (size_t i = 0; i < count; i++) {
        merged.shards[i] = profcheck_check(shards[i].file.data, shards[i].file.size, options);
        merged.was_added[i] =
            merged.shards[i] && profcheck_merge_add(merge, merged.shards[i], shards[i].weight);
    }
    merged.sum = profcheck_merge_finish(merge);
    return merged;
}

void free_merged(struct merged *merged)
{
    profcheck_free(merged->sum);
    for (size_t i = 0; i < MAX_SHARDS; i++) {
        profcheck_free(merged->shards[i]);
    }
    *merged = (struct merged){0};
}

size_t keep_added(const struct merged *merged, const struct shard *shards, size_t count,
                  struct shard *added)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (merged->was_added[i]) {
            added[kept++] = shards[i];
        }
    }
    return kept;
}

struct bytes merged_file(const struct merged *merged, unsigned llvm)
{
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    struct profcheck_output output;
    target.llvm = llvm;
    return merged->sum && profcheck_convert(merged->sum, &target, &output)
               ? (struct bytes){output.data, output.size}
               : (struct bytes){0};
}
