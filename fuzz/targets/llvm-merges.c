/* Profiles that LLVM wrote add up to the sum of their figures, to what LLVM makes of them, and to
 * the same bytes in any order. One is refused only for a reason.
 * The input is no profile. It picks a family, and for each shard a weight and a few changes to the
 * rest, which guides the oracle's writer. So the shards differ, but share most functions. */
#include "fuzz/oracle_client.h"
#include "fuzz/properties/agreement.h"
#include "fuzz/properties/merge_agreement.h"
#include "fuzz/properties/sums.h"
#include "fuzz/target.h"

#include "codecs/base/arena.h"

enum { SHARD_COUNT = 3, CHANGE_COUNT = 3, RECIPE_SIZE = 1 + 3 * CHANGE_COUNT };

struct family {
    const char *writer;
    merging_judge *llvm_fault; /* NULL where LLVM has no merge that keeps every file */
};

static const struct family families[] = {
    {"write-instr", instr_merging_fault},
    {"write-sample", sample_merging_fault},
    {"write-memprof", NULL},
    {"write-contextual", NULL},
};

/* Its file is empty if LLVM wrote none. */
static struct shard write_shard(struct arena *arena, const struct family *family,
                                struct reader recipe, struct bytes choices)
{
    const uint64_t weight = 1 + read_u8(&recipe) % 4;
    uint8_t *changed = arena_copy(arena, choices.data, choices.size, 1);
    for (size_t i = 0; i < CHANGE_COUNT; i++) {
        const size_t at = (size_t)(read_uint(&recipe, 2) % choices.size);
        changed[at] ^= read_u8(&recipe);
    }
    const struct answer answer =
        ask(oracle_of(MERGING_LLVM), family->writer, (struct bytes){changed, choices.size});
    const struct bytes file = reader_bytes(answer.item.inside);
    return (struct shard){{arena_copy(arena, file.data, file.size, 1), file.size}, weight};
}

static struct profcheck_options merge_options(void)
{
    static const char *const ignored[] = {"instr.counter-suspicious", NULL};
    struct profcheck_options options = fuzz_options();
    options.llvm = MERGING_LLVM;
    options.ignored_rules = ignored;
    return options;
}

/* Where files differ on a function's attributes the first wins, as in LLVM. So it does for the
 * counts beside a mark for warm or hot. */
static bool follows_the_first(const struct difference *difference, const void *state)
{
    const bool is_marked =
        item_at(item_under(difference->function, "counters"), 0).value >= UINT64_MAX - 1;
    const bool follows =
        is_at(difference, "attributes", 0) || (is_marked && is_at(difference, "counters", 1) &&
                                               !strstr(difference->path, "/counters[0]"));
    if (follows) {
        skip_comparison("a value that the first file decides");
        **(bool *const *)state = true;
    }
    return follows;
}

static const char *order_fault(const struct shard *shards, size_t count, struct bytes sum)
{
    const struct profcheck_options options = merge_options();
    struct shard reversed[SHARD_COUNT];
    for (size_t i = 0; i < count; i++) {
        reversed[i] = shards[count - 1 - i];
    }
    struct merged merged = merge_shards(reversed, count, &options);
    const struct bytes other = merged_file(&merged, MERGING_LLVM);
    const char *difference = NULL;
    if (!bytes_equal(sum, other)) {
        bool is_excused = false;
        difference = content_difference(sum, other, NULL,
                                        (struct excuse){follows_the_first, &(bool *){&is_excused}});
        difference = difference || is_excused ? difference : "the same content has other bytes";
    }
    free_merged(&merged);
    return judged("the sum in the other order", difference);
}

static const char *merging_fault(const struct family *family, const struct shard *shards)
{
    const struct profcheck_options options = merge_options();
    struct merged merged = merge_shards(shards, SHARD_COUNT, &options);
    const struct bytes sum = merged_file(&merged, MERGING_LLVM);
    const char *fault = sum_fault(&merged, shards, SHARD_COUNT, &options, sum);
    for (size_t i = 0; !fault && i < SHARD_COUNT; i++) {
        fault = findings_fault(merged.shards[i], shards[i].file.size);
        if (!fault && !merged.was_added[i] && shards[i].file.size > 0) {
            fault = written_file_fault(oracle_of(MERGING_LLVM), family->writer, shards[i].file,
                                       options);
        }
    }
    struct shard added[SHARD_COUNT];
    const size_t count = keep_added(&merged, shards, SHARD_COUNT, added);
    if (!fault && count > 1 && sum.size > 0) {
        fault = order_fault(added, count, sum);
    }
    if (!fault && count > 0 && sum.size > 0 && family->llvm_fault) {
        fault = family->llvm_fault(added, count, sum);
    }
    free_merged(&merged);
    return fault;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct reader input = reader_over((struct bytes){data, size}, 0);
    const struct family *family = &families[read_u8(&input) % COUNT_OF(families)];
    struct reader recipes = read_array(&input, SHARD_COUNT, RECIPE_SIZE);
    if (input.left == 0) {
        return UNWANTED;
    }
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    struct shard shards[SHARD_COUNT];
    for (size_t i = 0; i < SHARD_COUNT; i++) {
        shards[i] =
            write_shard(&arena, family, read_array(&recipes, 1, RECIPE_SIZE), reader_bytes(input));
    }
    const char *fault = merging_fault(family, shards);
    if (fault) {
        keep_disputed_shards(shards, SHARD_COUNT);
    }
    require(fault);
    arena_clear(&arena);
    return 0;
}
