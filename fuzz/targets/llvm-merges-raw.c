/* The shards of one program add up to the same by the fast path, by the general path and in LLVM,
 * and a shard that is refused adds nothing. The input is a raw profile, of which the shards are
 * variants. */
#include "codecs/instr/raw/raw.h"
#include "fuzz/properties/merge_agreement.h"
#include "fuzz/properties/shard_variants.h"
#include "fuzz/target.h"

static struct profcheck_options merge_options(void)
{
    static const char *const ignored[] = {"instr.counter-suspicious", NULL};
    struct profcheck_options options = fuzz_options();
    options.ignored_rules = ignored;
    return options;
}

/* A merge takes the fast path for a raw file of a program that it has seen. So the general path is
 * had by merging each shard alone, and then those sums, which are indexed files. */
static const char *general_path_fault(const struct shard *shards, size_t count, struct bytes fast)
{
    const struct profcheck_options options = merge_options();
    struct merged alone[VARIANT_COUNT] = {0};
    struct shard sums[VARIANT_COUNT];
    bool is_exact = true;
    for (size_t i = 0; i < count; i++) {
        alone[i] = merge_shards(&shards[i], 1, &options);
        sums[i] = (struct shard){merged_file(&alone[i], 0), 1};
        is_exact &= !cites(alone[i].sum, "merge.left-out") &&
                    profcheck_verdict(alone[i].sum) != PROFCHECK_OVER_LIMIT;
    }
    struct merged whole = merge_shards(sums, count, &options);
    const struct bytes general = merged_file(&whole, 0);
    const char *fault = is_exact && profcheck_verdict(whole.sum) != PROFCHECK_OVER_LIMIT
                            ? content_difference(fast, general, NULL)
                            : NULL;
    free_merged(&whole);
    for (size_t i = 0; i < count; i++) {
        free_merged(&alone[i]);
    }
    /* Uniformity follows from the sums of uniform counters, which an indexed file does not keep. */
    return fault && strstr(fault, "/uniformity") ? NULL : fault;
}

static bool llvm_reads_all(const struct merged *merged)
{
    bool reads = true;
    for (size_t i = 0; i < VARIANT_COUNT; i++) {
        reads &= !merged->was_added[i] || profcheck_llvm_reads(merged->shards[i], MERGING_LLVM);
    }
    return reads;
}

static void require_of(const char *judge, const char *fault, const struct shard *shards,
                       size_t count)
{
    if (fault) {
        fprintf(stderr, "the fast path differs from %s\n", judge);
        keep_disputed_shards(shards, count);
    }
    require(fault);
}

static void judge(const struct merged *merged, const struct shard *added, size_t count)
{
    const struct bytes fast = merged_file(merged, 0);
    if (profcheck_verdict(merged->sum) == PROFCHECK_OVER_LIMIT) {
        return;
    }
    require(fast.size == 0 ? "shards that were added give no file" : NULL);
    require_of("the general path", general_path_fault(added, count, fast), added, count);
    if (llvm_reads_all(merged) && !cites(merged->sum, "merge.left-out")) {
        require_of("LLVM", instr_merging_fault(added, count, fast), added, count);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct bytes file = {data, size};
    if (instr_raw_detect(file) != LIKE) {
        return UNWANTED;
    }
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    struct shard shards[VARIANT_COUNT];
    make_shard_variants(&arena, file, shards);

    struct profcheck_options options = merge_options();
    options.cache = profcheck_cache_new(0);
    struct merged merged = merge_shards(shards, VARIANT_COUNT, &options);
    for (size_t i = 0; i < VARIANT_COUNT; i++) {
        require(unreported_verdict_fault(merged.shards[i], shards[i].file.size));
    }
    struct shard added[VARIANT_COUNT];
    const size_t count = keep_added(&merged, shards, VARIANT_COUNT, added);
    if (count > 0) {
        judge(&merged, added, count);
    }
    free_merged(&merged);
    profcheck_cache_free(options.cache);
    arena_clear(&arena);
    return count > 1 ? 0 : UNWANTED;
}
