#include "fuzz/properties/sums.h"

#include "fuzz/properties/figures.h"
#include "fuzz/properties/properties.h"

static struct item fields_of(struct item content)
{
    return item_under(item_under(content, "memprof"), "fields");
}

/* With the fields of the sum. */
static struct figures figures_for(struct arena *arena, struct item content, uint64_t weight,
                                  struct item sum)
{
    return figures_of(arena, content,
                      (struct figure_view){.weight = weight, .fields = fields_of(sum)});
}

/* Whether `a` has a flag that `b` lacks, and that says what the counts mean. */
static bool has_other_flag(struct item a, struct item b)
{
    for (struct reader flags = item_under(a, "flags").inside; flags.left > 0;) {
        const struct item flag = read_item(&flags);
        if (!item_has(item_under(b, "flags"), flag) &&
            !bytes_equal(item_bytes(flag), BYTES("context-sensitive")) &&
            !bytes_equal(item_bytes(flag), BYTES("temporal"))) {
            return true;
        }
    }
    return false;
}

struct adder {
    struct dumped added[MAX_SHARDS];
    size_t count;
    struct figures figures;
};

static bool is_of_other_kind(const struct adder *adder, struct item content)
{
    bool differs = false;
    for (size_t i = 0; i < adder->count; i++) {
        differs |= has_other_flag(content, adder->added[i].content) ||
                   has_other_flag(adder->added[i].content, content);
    }
    return differs;
}

/* `with_it` is what the sum would have become. */
static bool has_reason(const struct adder *adder, const profcheck_result *refused,
                       struct item content, const struct figures *with_it)
{
    if (cites(refused, "merge.kind")) {
        return is_of_other_kind(adder, content);
    }
    if (cites(refused, "merge.shape")) {
        return with_it->unsettled.count > 0;
    }
    /* Its records are in a binary. */
    return is_present(item_under(content, "correlated"));
}

/* The sum has the fields that all of its shards with allocations have. */
static const char *fields_difference(const struct adder *adder, struct item sum)
{
    for (size_t n = 0; n < adder->count; n++) {
        for (struct reader all = fields_of(adder->added[n].content).inside; all.left > 0;) {
            const struct item field = read_item(&all);
            bool is_shared = true;
            for (size_t i = 0; i < adder->count; i++) {
                const struct item others = fields_of(adder->added[i].content);
                is_shared &= others.value == 0 || item_has(others, field);
            }
            if (is_shared != item_has(fields_of(sum), field)) {
                return faultf("%s: we %s it", item_text(field).text, is_shared ? "lack" : "have");
            }
        }
    }
    return NULL;
}

static const char *take_shard(struct adder *adder, const profcheck_result *merged, bool was_added,
                              struct dumped shard, const struct figures *own)
{
    const struct figures with_it = figures_of_both(&adder->figures, own);
    if (was_added) {
        adder->added[adder->count++] = shard;
        adder->figures = with_it;
        return judged("the shapes of the shards that are added", clash_in(&with_it));
    }
    if (profcheck_verdict(merged) == PROFCHECK_OVER_LIMIT) {
        return skip_comparison("over a limit");
    }
    return judged("the reason for refusing a shard",
                  has_reason(adder, merged, shard.content, &with_it) ? NULL : error_of(merged));
}

const char *sum_fault(const struct merged *merged, const struct shard *shards, size_t count,
                      const struct profcheck_options *options, struct bytes sum)
{
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    struct adder adder = {.figures.arena = &arena};
    const struct dumped ours = dump_of_file(sum);
    profcheck_result *results[MAX_SHARDS] = {0};
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < count; i++) {
        profcheck_result *checked =
            profcheck_check(shards[i].file.data, shards[i].file.size, options);
        if (profcheck_verdict(checked) == PROFCHECK_VALID || merged->was_added[i]) {
            const struct dumped shard = dump_of_file(shards[i].file);
            const struct figures own =
                figures_for(&arena, shard.content, shards[i].weight, ours.content);
            results[i] = shard.result;
            fault = take_shard(&adder, merged->shards[i], merged->was_added[i], shard, &own);
        }
        profcheck_free(checked);
    }
    if (!fault && adder.count > 0 && profcheck_verdict(merged->sum) == PROFCHECK_OVER_LIMIT) {
        skip_comparison("over a limit");
    } else if (!fault && adder.count > 0) {
        const struct figures figures = figures_for(&arena, ours.content, 1, ours.content);
        fault = !is_present(ours.content) ? error_of(merged->sum)
                                          : fields_difference(&adder, ours.content);
        fault = judged("the sum of the figures",
                       fault ? fault : figures_difference(&figures, &adder.figures, NULL, NULL));
    }
    for (size_t i = 0; i < count; i++) {
        profcheck_free(results[i]);
    }
    profcheck_free(ours.result);
    arena_clear(&arena);
    return fault;
}
