/* Profiles that LLVM wrote add up to what LLVM makes of them, and to the same bytes in any order.
 * The input is no profile. It picks a family, and for each shard a weight and a few changes to the
 * rest, which guides the oracle's writer. So the shards differ, but share most functions. */
#include "fuzz/oracle_client.h"
#include "fuzz/properties/merge_agreement.h"
#include "fuzz/target.h"

#include "codecs/base/arena.h"

enum { SHARD_COUNT = 3, CHANGE_COUNT = 3, RECIPE_SIZE = 1 + 3 * CHANGE_COUNT };

struct family {
    const char *writer;
    merging_judge *llvm_fault; /* NULL where LLVM has no merge that keeps every file */
    bool weighs_all;           /* otherwise only the first shard has a weight */
    bool is_repeated; /* in place of LLVM's merge, a weight is held against repeating the file */
};

static const struct family families[] = {
    {.writer = "write-instr", .llvm_fault = instr_merging_fault},
    {.writer = "write-sample", .llvm_fault = sample_merging_fault, .weighs_all = true},
    {.writer = "write-memprof", .weighs_all = true, .is_repeated = true},
    {.writer = "write-contextual", .weighs_all = true},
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

enum manner { IN_ORDER, REVERSED, REPEATED };

static size_t arrange(const struct shard *shards, enum manner manner,
                      struct shard arranged[static MAX_SHARDS])
{
    size_t count = 0;
    for (size_t i = 0; i < SHARD_COUNT; i++) {
        const struct shard shard = shards[manner == REVERSED ? SHARD_COUNT - 1 - i : i];
        const uint64_t times = manner == REPEATED ? shard.weight : 1;
        for (uint64_t n = 0; n < times; n++) {
            arranged[count++] = (struct shard){shard.file, shard.weight / times};
        }
    }
    return count;
}

/* Empty if a shard is refused, or conflicts with another. */
static struct bytes our_sum(struct arena *arena, const struct shard *shards, enum manner manner)
{
    static const char *const ignored[] = {"instr.counter-suspicious", NULL};
    struct profcheck_options options = fuzz_options();
    options.llvm = MERGING_LLVM;
    options.ignored_rules = ignored;
    struct shard arranged[MAX_SHARDS];
    const size_t count = arrange(shards, manner, arranged);
    struct merged merged = merge_shards(arranged, count, &options);
    const struct bytes output = merged_file(&merged, MERGING_LLVM);
    bool is_whole = !cites(merged.sum, "merge.left-out");
    for (size_t i = 0; i < count; i++) {
        require(findings_fault(merged.shards[i], arranged[i].file.size));
        is_whole &= merged.was_added[i];
        /* After a sample profile without functions, LLVM forgets that the others have probes. */
        is_whole &= !cites(merged.shards[i], "sample.no-samples");
    }
    const size_t size = is_whole ? output.size : 0;
    const struct bytes file = {arena_copy(arena, output.data, size, 1), size};
    free_merged(&merged);
    return file;
}

static const char *merging_fault(struct arena *arena, const struct family *family,
                                 const struct shard *shards)
{
    const struct bytes sum = our_sum(arena, shards, IN_ORDER);
    const struct bytes reversed = our_sum(arena, shards, REVERSED);
    if (sum.size == 0 || reversed.size == 0) {
        return NULL;
    }
    if (!bytes_equal(sum, reversed)) {
        /* Where files differ on a function's attributes the first wins, as in LLVM. */
        const char *difference = content_difference(sum, reversed, NULL);
        if (!difference || !strstr(difference, "/attributes")) {
            fprintf(stderr, "%s\n", difference ? difference : "the content is the same");
            return "the sum depends on the order of the files";
        }
    }
    const struct bytes repeated = family->is_repeated ? our_sum(arena, shards, REPEATED) : sum;
    if (repeated.size > 0 && !bytes_equal(sum, repeated)) {
        return "a weight does not add what repeating the file adds";
    }
    return family->llvm_fault ? family->llvm_fault(shards, SHARD_COUNT, sum) : NULL;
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
        shards[i].weight = i == 0 || family->weighs_all ? shards[i].weight : 1;
    }
    const char *fault = merging_fault(&arena, family, shards);
    if (fault) {
        keep_disputed_shards(shards, SHARD_COUNT);
    }
    require(fault);
    arena_clear(&arena);
    return 0;
}
