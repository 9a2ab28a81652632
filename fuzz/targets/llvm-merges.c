/* Profiles that LLVM wrote add up to what LLVM makes of them, and to the same bytes in any order.
 * The input is no profile. It picks a family, and for each shard a weight and a few changes to the
 * rest, which guides the oracle's writer. So the shards differ, but share most functions. */
#include "fuzz/oracle_client.h"
#include "fuzz/target.h"

#include "codecs/base/writer.h"

enum { ORACLE = 22, SHARD_COUNT = 3, CHANGE_COUNT = 3, RECIPE_SIZE = 1 + 3 * CHANGE_COUNT };

struct family {
    const char *writer;
    const char *merger; /* NULL where LLVM has no merge that keeps every file */
    bool weighs_all;    /* LLVM does not weigh a call target that is new at a known site */
    bool has_maximum;   /* the two largest counts are not ordinary ones */
    bool is_repeated;   /* in place of LLVM's merge, a weight is held against repeating the file */
    const char *compared[6];
};

/* What is not compared differs on purpose; see docs/merge.md. */
static const struct family families[] = {
    {.writer = "write-instr",
     .merger = "merge-instr",
     .has_maximum = true,
     .compared = {"names", "functions", "binary_ids", "vtable_names"}},
    {.writer = "write-sample",
     .merger = "merge-sample",
     .weighs_all = true,
     .compared = {"names", "functions", "symbols"}},
    {.writer = "write-memprof", .weighs_all = true, .is_repeated = true},
    {.writer = "write-contextual", .weighs_all = true},
};

struct shard {
    struct bytes file; /* empty if LLVM wrote none */
    uint64_t weight;
};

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
        ask(oracle_of(ORACLE), family->writer, (struct bytes){changed, choices.size});
    const struct bytes file = reader_bytes(answer.item.inside);
    return (struct shard){{arena_copy(arena, file.data, file.size, 1), file.size}, weight};
}

enum manner { IN_ORDER, REVERSED, REPEATED };

/* Empty if a shard is refused, or conflicts with another. */
static struct bytes our_sum(struct arena *arena, const struct shard *shards, enum manner manner)
{
    static const char *const ignored[] = {"instr.counter-suspicious", NULL};
    struct profcheck_options options = fuzz_options();
    options.llvm = ORACLE;
    options.ignored_rules = ignored;
    profcheck_merge *merge = profcheck_merge_new(&options);
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < SHARD_COUNT; i++) {
        const struct shard shard = shards[manner == REVERSED ? SHARD_COUNT - 1 - i : i];
        profcheck_result *result = profcheck_check(shard.file.data, shard.file.size, &options);
        const uint64_t times = manner == REPEATED ? shard.weight : 1;
        for (uint64_t n = 0; is_whole && n < times; n++) {
            is_whole = profcheck_merge_add(merge, result, shard.weight / times);
        }
        require(findings_fault(result, shard.file.size));
        profcheck_free(result);
    }
    profcheck_result *sum = profcheck_merge_finish(merge);
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    struct profcheck_output output = {0};
    target.llvm = ORACLE;
    is_whole =
        is_whole && profcheck_convert(sum, &target, &output) && !cites(sum, "merge.left-out");
    const size_t size = is_whole ? output.size : 0;
    const struct bytes file = {arena_copy(arena, output.data, size, 1), size};
    profcheck_free(sum);
    return file;
}

static bool contains(struct bytes whole, struct bytes part)
{
    return memmem(whole.data, whole.size, part.data, part.size) != NULL;
}

/* LLVM treats such a count, which may be a mark for warm or hot, in ways that we do not follow; see
 * docs/merge.md. */
static bool has_count_past_maximum(const struct shard *shards)
{
    bool has_one = false;
    for (size_t i = 0; i < SHARD_COUNT; i++) {
        profcheck_result *result = NULL;
        const struct bytes functions =
            item_entry(dumped_content(shards[i].file, &result), BYTES("functions")).whole;
        /* 2^64-2 and 2^64-1 in CBOR. */
        has_one = has_one || contains(functions, BYTES("\x1b\xff\xff\xff\xff\xff\xff\xff\xfe")) ||
                  contains(functions, BYTES("\x1b\xff\xff\xff\xff\xff\xff\xff\xff"));
        profcheck_free(result);
    }
    return has_one;
}

static const char *llvm_fault(struct arena *arena, const struct family *family,
                              const struct shard *shards, struct bytes ours)
{
    struct writer request = writer_in(arena);
    for (size_t i = 0; i < SHARD_COUNT; i++) {
        write_u64(&request, shards[i].weight);
        write_u64(&request, shards[i].file.size);
        write_bytes(&request, shards[i].file);
    }
    const struct answer answer = ask(oracle_of(ORACLE), family->merger, writer_bytes(&request));
    if (answer.error && strstr(answer.error, "cannot merge FunctionEntryOnly")) {
        return NULL; /* LLVM cannot merge entry-first function-entry coverage even with itself */
    }
    if (answer.error) {
        return answer.error;
    }
    const char *fault =
        content_difference(ours, reader_bytes(answer.item.inside), family->compared);
    return fault && family->has_maximum && has_count_past_maximum(shards) ? NULL : fault;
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
    if (!family->merger || !llvm_fault(arena, family, shards, sum)) {
        return NULL;
    }
    /* Only what a fresh process confirms is these files' doing. */
    retire(oracle_of(ORACLE));
    return llvm_fault(arena, family, shards, sum);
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
    for (size_t i = 0; fault && i < SHARD_COUNT; i++) {
        keep_disputed((const char[]){'-', (char)('1' + i), '\0'}, shards[i].file);
    }
    require(fault);
    arena_clear(&arena);
    return 0;
}
