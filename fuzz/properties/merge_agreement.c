#include "fuzz/properties/merge_agreement.h"

#include "codecs/base/writer.h"
#include "fuzz/oracle_client.h"
#include "fuzz/properties/disagreements.h"
#include "fuzz/properties/properties.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_REPEATS = 4 };

#define SMALLEST_MARK (UINT64_MAX - 1)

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

/* ---- Where the sums of instrumentation differ on purpose. sum_fault still judges these. ---- */

struct operands {
    const struct shard *shards;
    size_t count;
};

static bool is_at_site(const struct difference *difference)
{
    return is_at(difference, "call_targets", 1) || is_at(difference, "memory_sizes", 1) ||
           is_at(difference, "vtables", 1);
}

static bool repeats_a_value(struct item site)
{
    while (site.inside.left > 0) {
        const uint64_t value = item_at(read_item(&site.inside), 0).value;
        for (struct reader later = site.inside; later.left > 0;) {
            if (item_at(read_item(&later), 0).value == value) {
                return true;
            }
        }
    }
    return false;
}

static bool is_read_otherwise(const struct difference *site, struct bytes file)
{
    const struct reading reading = {dump_of_file(file), MERGING_LLVM};
    const bool is_known = is_known_difference(site, &reading);
    profcheck_free(reading.ours.result);
    return is_known;
}

/* The records of one function follow each other. */
static bool has_two_bitmap_sizes(struct bytes file, struct item function)
{
    const struct dumped shard = dump_of_file(file);
    struct item last = {0};
    bool has = false;
    for (struct reader all = item_under(shard.content, "functions").inside; all.left > 0;) {
        const struct item record = read_item(&all);
        if (item_under(record, "hash").value == item_under(function, "hash").value) {
            has |= is_present(last) &&
                   item_under(last, "name").value == item_under(record, "name").value &&
                   item_under(last, "bitmap").value != item_under(record, "bitmap").value;
            last = record;
        }
    }
    profcheck_free(shard.result);
    return has;
}

/* NULL, or why LLVM cannot judge this value. */
static const char *reason_for(const struct difference *difference, const struct operands *operands)
{
    const bool is_marked =
        item_at(item_under(difference->function, "counters"), 0).value >= SMALLEST_MARK;
    if (is_marked && (is_at(difference, "counters", 1) || is_at(difference, "bitmap", 0) ||
                      is_at_site(difference))) {
        return "LLVM adds nothing beside a mark for warm or hot";
    }
    if (is_at(difference, "counters", 1) && difference->ours.value == SMALLEST_MARK - 1 &&
        difference->theirs.value >= SMALLEST_MARK) {
        return "LLVM keeps a count above its maximum";
    }
    for (size_t i = 0; is_at(difference, "counters", 1) && i < operands->count; i++) {
        if (has_two_bitmap_sizes(operands->shards[i].file, difference->function)) {
            return "LLVM adds the counts of a record with another size of bitmap";
        }
    }
    if (!is_at_site(difference) || difference->ours.value != difference->theirs.value) {
        return NULL;
    }
    for (size_t i = 0; i < operands->count; i++) {
        if (operands->shards[i].weight > MOST_REPEATS) {
            return "LLVM does not weigh a value that is new at a site";
        }
    }
    return repeats_a_value(difference->ours) ? "LLVM pairs the repeats of a value by their places"
                                             : NULL;
}

static bool differs_on_purpose(const struct difference *difference, const void *state)
{
    const struct operands *operands = state;
    const char *reason = reason_for(difference, operands);
    if (reason) {
        skip_comparison(reason);
        return true;
    }
    for (size_t i = 0; is_at_site(difference) && i < operands->count; i++) {
        if (is_read_otherwise(difference, operands->shards[i].file)) {
            return true;
        }
    }
    return false;
}

/* ---- The comparisons ---- */

static const char *instr_difference(const struct shard *shards, size_t count, struct bytes ours)
{
    static const char *const lists[] = {"names", "functions", "binary_ids", "vtable_names", NULL};
    const struct answer answer = llvm_sum("merge-instr", shards, count, true);
    if (answer.error && strstr(answer.error, "cannot merge FunctionEntryOnly")) {
        return skip_comparison("LLVM does not merge entry-first function-entry coverage");
    }
    const struct operands operands = {shards, count};
    return judged("LLVM's sum of counters",
                  answer.error
                      ? answer.error
                      : content_difference(ours, item_bytes(answer.item), lists,
                                           (struct excuse){differs_on_purpose, &operands}));
}

static const char *sample_difference(const struct shard *shards, size_t count, struct bytes ours)
{
    static const char *const lists[] = {"names", "functions", "symbols", NULL};
    /* LLVM takes the kind from the last file, so one with functions must come last. */
    struct shard ordered[MAX_SHARDS];
    size_t placed = 0;
    for (int with_functions = 0; with_functions <= 1; with_functions++) {
        for (size_t i = 0; i < count; i++) {
            const struct dumped shard = dump_of_file(shards[i].file);
            if ((item_under(shard.content, "functions").value > 0) == with_functions) {
                ordered[placed++] = shards[i];
            }
            profcheck_free(shard.result);
        }
    }
    const struct answer answer = llvm_sum("merge-sample", ordered, placed, false);
    return judged("LLVM's sum of samples", answer.error
                                               ? answer.error
                                               : content_difference(ours, item_bytes(answer.item),
                                                                    lists, (struct excuse){0}));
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
