/* The shards of one program add up to the same by the fast path, by the general path, by their
 * figures and in LLVM. A shard is refused only for a reason, and then adds nothing. The input is a
 * raw profile, of which the shards are variants. */
#include "codecs/instr/raw/raw.h"
#include "fuzz/properties/merge_agreement.h"
#include "fuzz/properties/shard_variants.h"
#include "fuzz/properties/sums.h"
#include "fuzz/target.h"

static struct profcheck_options merge_options(void)
{
    static const char *const ignored[] = {"instr.counter-suspicious", NULL};
    struct profcheck_options options = fuzz_options();
    options.ignored_rules = ignored;
    return options;
}

/* Uniformity follows from the sums of uniform counters, which an indexed file does not keep. */
static bool is_uniformity(const struct difference *difference, const void *state)
{
    (void)state;
    return is_at(difference, "uniformity", 0) &&
           !skip_comparison("the uniformity of a sum of sums");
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
        is_exact &= profcheck_verdict(alone[i].sum) != PROFCHECK_OVER_LIMIT;
    }
    struct merged whole = merge_shards(sums, count, &options);
    const struct bytes general = merged_file(&whole, 0);
    const char *fault =
        is_exact && profcheck_verdict(whole.sum) != PROFCHECK_OVER_LIMIT
            ? judged("the general path",
                     content_difference(fast, general, NULL, (struct excuse){is_uniformity, NULL}))
            : skip_comparison("over a limit");
    free_merged(&whole);
    for (size_t i = 0; i < count; i++) {
        free_merged(&alone[i]);
    }
    return fault;
}

static bool llvm_reads_all(const struct merged *merged)
{
    bool reads = true;
    for (size_t i = 0; i < VARIANT_COUNT; i++) {
        reads &= !merged->was_added[i] || profcheck_llvm_reads(merged->shards[i], MERGING_LLVM);
    }
    return reads;
}

static const char *merging_fault(const struct merged *merged, const struct shard *shards)
{
    const struct profcheck_options options = merge_options();
    const struct bytes fast = merged_file(merged, 0);
    struct shard added[VARIANT_COUNT];
    const size_t count = keep_added(merged, shards, VARIANT_COUNT, added);
    const char *fault = sum_fault(merged, shards, VARIANT_COUNT, &options, fast);
    if (fault || count == 0 || fast.size == 0) {
        return fault;
    }
    fault = general_path_fault(added, count, fast);
    return fault                    ? fault
           : llvm_reads_all(merged) ? instr_merging_fault(added, count, fast)
                                    : skip_comparison("LLVM 22 does not read a shard");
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
    const char *fault = merging_fault(&merged, shards);
    if (fault) {
        keep_disputed_shards(shards, VARIANT_COUNT);
    }
    require(fault);
    free_merged(&merged);
    profcheck_cache_free(options.cache);
    arena_clear(&arena);
    return count > 1 ? 0 : UNWANTED;
}
