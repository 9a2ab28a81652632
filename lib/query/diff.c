#include "lib/query/diff.h"

#include "lib/query/overlap.h"

enum { DEFAULT_TOP = 10 };

#define MILLION 1e6

static uint64_t per_million(double share)
{
    return (uint64_t)(share * MILLION + 0.5);
}

struct change {
    struct profcheck_changed_function function;
    enum profcheck_change kind; /* PROFCHECK_CHANGE_COUNT for none */
    double weight;
};

static enum profcheck_change kind_of_change(struct function_pair pair, bool share_differs)
{
    const bool ran_before = pair.before && pair.before->ran;
    const bool ran_after = pair.after && pair.after->ran;
    if (pair.before && pair.after && !has_same_form(pair)) {
        return PROFCHECK_CHANGED;
    }
    if (ran_before != ran_after) {
        return ran_before ? PROFCHECK_LOST : PROFCHECK_GAINED;
    }
    return share_differs ? PROFCHECK_MOVED : PROFCHECK_CHANGE_COUNT;
}

static struct change change_of(const struct pairing *pairing, struct function_pair pair)
{
    struct profcheck_changed_function function = {0};
    double old_share = 0;
    double new_share = 0;
    if (pair.before) {
        function.name = pair.before->shown.name;
        function.old_count = pair.before->shown.total;
        old_share = share_of(total_of_function(&pair.before->shown), pairing->before.total);
    }
    /* Of a name and its hash, the name is shown. */
    if (pair.after) {
        function.name = function.name && pairing->after.list->has_hashed_names
                            ? function.name
                            : pair.after->shown.name;
        function.new_count = pair.after->shown.total;
        new_share = share_of(total_of_function(&pair.after->shown), pairing->after.total);
    }
    function.old_per_million = per_million(old_share);
    function.new_per_million = per_million(new_share);
    const enum profcheck_change kind =
        kind_of_change(pair, function.old_per_million != function.new_per_million);
    return (struct change){function, kind,
                           kind == PROFCHECK_CHANGED ? old_share + new_share
                                                     : distance(old_share, new_share)};
}

static int by_weight(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    const int order = (a->weight < b->weight) - (a->weight > b->weight);
    return order != 0 ? order : strcmp(a->function.name, b->function.name);
}

/* The largest changes of one kind so far, and some more. */
struct ranking {
    LIST(struct change) changes;
    double least_weight; /* that can still be among them */
};

static void keep_largest(struct ranking *ranking, size_t top)
{
    LIST_SORT(&ranking->changes, by_weight);
    if (ranking->changes.count > top) {
        ranking->least_weight = ranking->changes.items[top].weight;
        ranking->changes.count = top;
    }
}

static void list_largest(struct arena *arena, const struct ranking *ranking,
                         struct profcheck_changes *listed)
{
    LIST(struct profcheck_changed_function) largest = {0};
    for (size_t i = 0; i < ranking->changes.count; i++) {
        struct profcheck_changed_function function = ranking->changes.items[i].function;
        function.name = arena_copy(arena, function.name, strlen(function.name) + 1, 1);
        (void)LIST_PUSH(arena, &largest, function);
    }
    listed->largest = largest.items;
    listed->listed = largest.count;
}

static void list_changes(struct context *context, const struct pairing *pairing, size_t top,
                         struct profcheck_diff *diff)
{
    struct ranking rankings[PROFCHECK_CHANGE_COUNT] = {0};
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        const struct change change = change_of(pairing, pairing->pairs.items[i]);
        if (change.kind == PROFCHECK_CHANGE_COUNT) {
            continue;
        }
        struct ranking *ranking = &rankings[change.kind];
        diff->changes[change.kind].count++;
        if (change.weight >= ranking->least_weight &&
            LIST_PUSH(context->arena, &ranking->changes, change) &&
            ranking->changes.count / 2 > top) {
            keep_largest(ranking, top);
        }
    }
    for (size_t kind = 0; kind < PROFCHECK_CHANGE_COUNT; kind++) {
        keep_largest(&rankings[kind], top);
        list_largest(context->kept, &rankings[kind], &diff->changes[kind]);
    }
}

/* `stage` comes before the words "total count" and "profiles". */
static void check_limits(struct context *context, const struct pairing *pairing,
                         const struct profcheck_diff *diff, const char *stage,
                         const struct profcheck_diff_options *options)
{
    const double fall = pairing->before.total - pairing->after.total;
    if (options->limit_drop && fall * 100 > options->max_drop_percent * pairing->before.total) {
        report(context, RULE_DIFF_DROP, 0,
               "the %s%s fell by %.2f%%, from %.0f to %.0f; --max-drop allows %g%%", stage,
               pairing->after.list->are_allocations ? "allocated bytes" : "total count",
               fall * 100 / pairing->before.total, pairing->before.total, pairing->after.total,
               options->max_drop_percent);
    }
    const uint64_t least_overlap = per_million(options->min_overlap_percent / 100);
    if (diff->overlap_per_million < least_overlap) {
        report(context, RULE_DIFF_OVERLAP, 0,
               "the %sprofiles overlap by %.3f%%; --min-overlap asks for %g%%", stage,
               (double)diff->overlap_per_million * 100 / MILLION, options->min_overlap_percent);
        if (diff->similarity_per_million >= least_overlap) {
            replace_hint(context, RULE_DIFF_OVERLAP,
                         "The samples are spread alike, but the runs differ in length. If that is "
                         "meant, give this bound to --min-similarity instead.");
        }
    }
    if (diff->similarity_per_million < per_million(options->min_similarity_percent / 100)) {
        report(context, RULE_DIFF_SIMILARITY, 0,
               "the %sprofiles are %.3f%% alike; --min-similarity asks for %g%%", stage,
               (double)diff->similarity_per_million * 100 / MILLION,
               options->min_similarity_percent);
    }
}

static bool has_any_function(const struct pairing *pairing)
{
    return pairing->before.activity.functions + pairing->after.activity.functions > 0;
}

/* The limits hold for it if the old profile has counts in it. NULL when memory ran out. */
static struct profcheck_diff *diff_stage(struct context *context, const struct pairing *pairing,
                                         const char *stage,
                                         const struct profcheck_diff_options *options)
{
    struct profcheck_diff *diff = arena_alloc(context->kept, 1, sizeof *diff);
    if (!diff || context->budget->exhausted) {
        return NULL;
    }
    const struct overlap measured = measure_overlap(context, pairing);
    diff->hotness = hotness_of(pairing->after.list);
    diff->before = pairing->before.activity;
    diff->after = pairing->after.activity;
    diff->overlap_per_million = per_million(measured.overlap);
    diff->similarity_per_million = per_million(measured.similarity);
    list_changes(context, pairing, options->top != 0 ? options->top : DEFAULT_TOP, diff);
    if (pairing->before.total > 0) {
        check_limits(context, pairing, diff, stage, options);
    }
    return diff;
}

const struct profcheck_diff *diff_functions(struct context *context,
                                            const profcheck_functions *before,
                                            const profcheck_functions *after,
                                            const struct profcheck_diff_options *options)
{
    /* A profile without functions may not say what it would count. */
    if (strcmp(before->list.unit, after->list.unit) != 0 &&
        (before->list.are_samples != after->list.are_samples || before->list.is_by_context ||
         after->list.is_by_context ||
         (before->activity.functions > 0 && after->activity.functions > 0))) {
        report(context, RULE_DIFF_KIND, 0, "the new profile has %s; the old one has %s",
               after->list.unit, before->list.unit);
        return NULL;
    }
    if (before->activity.total_count == 0 &&
        (options->limit_drop || options->min_overlap_percent > 0 ||
         options->min_similarity_percent > 0)) {
        report(context, RULE_DIFF_NO_BASELINE, 0,
               "the old profile has no counts, so no bound can be held against it");
    }
    struct pairing stages[STAGE_COUNT];
    pair_functions(context, &before->list, &after->list, stages);
    const bool has_second = has_any_function(&stages[1]);
    const bool has_first = has_any_function(&stages[0]) || !has_second;
    struct profcheck_diff *diff = diff_stage(context, &stages[has_first ? 0 : 1], "", options);
    if (diff && has_first && has_second) {
        diff->context_sensitive = diff_stage(context, &stages[1], "context-sensitive ", options);
    }
    return context->budget->exhausted ? NULL : diff;
}
