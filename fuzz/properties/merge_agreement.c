#include "fuzz/properties/merge_agreement.h"

#include "codecs/base/writer.h"
#include "fuzz/oracle_client.h"
#include "fuzz/properties/disagreements.h"
#include "fuzz/properties/properties.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_REPEATS = 4 };

static const char *const value_keys[] = {"call_targets", "memory_sizes", "vtables"};

/* With `repeats`, a shard of a small weight is given that many times instead. */
static struct answer llvm_sum(const char *task, const struct shard *shards, size_t count,
                              bool repeats)
{
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    struct writer request = writer_in(&arena);
    for (const struct shard *shard = shards; shard < shards + count; shard++) {
        const uint64_t times = repeats && shard->weight <= MOST_REPEATS ? shard->weight : 1;
        for (uint64_t i = 0; i < times; i++) {
            write_u64(&request, shard->weight / times);
            write_u64(&request, shard->file.size);
            write_bytes(&request, shard->file);
        }
    }
    const struct answer answer = ask(oracle_of(MERGING_LLVM), task, writer_bytes(&request));
    arena_clear(&arena);
    return answer;
}

/* ---- Where the sums of instrumentation differ on purpose ---- */

/* LLVM treats such a count, which may be a mark for warm or hot, in ways that we do not follow. */
static bool has_count_past_maximum(struct item functions)
{
    const struct bytes all = functions.whole;
    /* 2^64-2 and 2^64-1 in CBOR. */
    return memmem(all.data, all.size, "\x1b\xff\xff\xff\xff\xff\xff\xff\xfe", 9) ||
           memmem(all.data, all.size, "\x1b\xff\xff\xff\xff\xff\xff\xff\xff", 9);
}

static bool site_repeats_a_value(struct item site)
{
    while (site.inside.left > 0) {
        struct item pair = read_item(&site.inside);
        const uint64_t value = read_item(&pair.inside).value;
        for (struct reader later = site.inside; later.left > 0;) {
            pair = read_item(&later);
            if (read_item(&pair.inside).value == value) {
                return true;
            }
        }
    }
    return false;
}

/* LLVM pairs the repeats of two files by their places, and we by their ranks. */
static bool repeats_a_value(struct item functions)
{
    while (functions.inside.left > 0) {
        const struct item function = read_item(&functions.inside);
        for (size_t kind = 0; kind < COUNT_OF(value_keys); kind++) {
            struct reader sites = item_entry(function, bytes_of_string(value_keys[kind])).inside;
            while (sites.left > 0) {
                if (site_repeats_a_value(read_item(&sites))) {
                    return true;
                }
            }
        }
    }
    return false;
}

/* How much of the sum LLVM can judge, from the least to the most. */
enum judged { NOTHING, ALL_BUT_VALUES, ALL };

static enum judged judged_with(struct shard shard, const char *fault)
{
    struct profcheck_output output = {0};
    profcheck_result *result = profcheck_check(shard.file.data, shard.file.size, NULL);
    profcheck_dump(result, PROFCHECK_CBOR, &output);
    const struct item dump = item_of((struct bytes){output.data, output.size});
    const struct dispute dispute = {.file = shard.file,
                                    .result = result,
                                    .major = MERGING_LLVM,
                                    .content = item_entry(dump, BYTES("content")),
                                    .layout = item_entry(dump, BYTES("layout")),
                                    .detail = fault};
    const struct item functions = item_entry(dispute.content, BYTES("functions"));
    /* LLVM does not weigh a value that is new at a known site. */
    const bool values_differ = shard.weight > MOST_REPEATS || repeats_a_value(functions) ||
                               is_known_disagreement(&dispute);
    const enum judged judged = has_count_past_maximum(functions) ? NOTHING
                               : values_differ                   ? ALL_BUT_VALUES
                                                                 : ALL;
    profcheck_free(result);
    return judged;
}

static const char *difference_but_in_values(struct bytes ours, struct bytes theirs)
{
    static const char *const lists[] = {"names", "binary_ids", "vtable_names", NULL};
    static const char *const keys[] = {"name", "hash", "counters", "bitmap"};
    const char *fault = content_difference(ours, theirs, lists);
    profcheck_result *results[2];
    struct item left = item_entry(dumped_content(ours, &results[0]), BYTES("functions"));
    struct item right = item_entry(dumped_content(theirs, &results[1]), BYTES("functions"));
    fault = fault || left.value == right.value ? fault : "the numbers of functions differ";
    while (!fault && left.inside.left > 0) {
        const struct item our_function = read_item(&left.inside);
        const struct item their_function = read_item(&right.inside);
        for (size_t i = 0; !fault && i < COUNT_OF(keys); i++) {
            const struct bytes key = bytes_of_string(keys[i]);
            fault = item_difference(item_entry(our_function, key), item_entry(their_function, key));
        }
    }
    profcheck_free(results[0]);
    profcheck_free(results[1]);
    return fault;
}

/* ---- The comparisons ---- */

static const char *instr_difference(const struct shard *shards, size_t count, struct bytes ours)
{
    static const char *const lists[] = {"names", "functions", "binary_ids", "vtable_names", NULL};
    const struct answer answer = llvm_sum("merge-instr", shards, count, true);
    if (answer.error) {
        /* LLVM cannot merge entry-first function-entry coverage even with itself. */
        return strstr(answer.error, "cannot merge FunctionEntryOnly") ? NULL : answer.error;
    }
    const struct bytes theirs = reader_bytes(answer.item.inside);
    const char *fault = content_difference(ours, theirs, lists);
    enum judged least = ALL;
    for (size_t i = 0; fault && i < count; i++) {
        const enum judged judged = judged_with(shards[i], fault);
        least = judged < least ? judged : least;
    }
    return least == ALL ? fault : least == NOTHING ? NULL : difference_but_in_values(ours, theirs);
}

static const char *sample_difference(const struct shard *shards, size_t count, struct bytes ours)
{
    static const char *const lists[] = {"names", "functions", "symbols", NULL};
    const struct answer answer = llvm_sum("merge-sample", shards, count, false);
    return answer.error ? answer.error
                        : content_difference(ours, reader_bytes(answer.item.inside), lists);
}

/* Only what a fresh process confirms is these files' doing. */
static const char *confirmed(merging_judge *difference, const struct shard *shards, size_t count,
                             struct bytes ours)
{
    if (!difference(shards, count, ours)) {
        return NULL;
    }
    retire(oracle_of(MERGING_LLVM));
    return difference(shards, count, ours);
}

const char *instr_merging_fault(const struct shard *shards, size_t count, struct bytes ours)
{
    return confirmed(instr_difference, shards, count, ours);
}

const char *sample_merging_fault(const struct shard *shards, size_t count, struct bytes ours)
{
    return confirmed(sample_difference, shards, count, ours);
}

void keep_disputed_shards(const struct shard *shards, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fprintf(stderr, "shard %zu has the weight %" PRIu64 "\n", i + 1, shards[i].weight);
        keep_disputed((const char[]){'-', (char)('1' + i), '\0'}, shards[i].file);
    }
}
