#include "lib/query/diff.h"

#include "lib/query/overlap.h"

enum { DEFAULT_TOP = 10 };

#define MILLION 1e6

static uint64_t per_million(double share)
{
    return (uint64_t)(share * MILLION + 0.5);
}

static uint64_t pairing_key(const struct listed_function *function, bool by_hash)
{
    return by_hash ? scatter_widely(function->id, 0) ^ function->shown.hash : function->id;
}

/* Gives each new function without a partner the first free old one that has its key. */
static void find_partners(struct context *context, struct pairing *pairing, bool by_hash,
                          bool *has_partner)
{
    const struct function_list *after = &pairing->after.list;
    struct key_map free_pairs = key_map_in(context->arena, context->hash_seed);
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        if (!pairing->pairs.items[i].after) {
            key_map_add(&free_pairs, pairing_key(pairing->pairs.items[i].before, by_hash), i);
        }
    }
    for (size_t i = 0; i < after->functions.count; i++) {
        const size_t pair =
            key_map_find(&free_pairs, pairing_key(&after->functions.items[i], by_hash));
        if (!has_partner[i] && pair != NO_INDEX && !pairing->pairs.items[pair].after) {
            pairing->pairs.items[pair].after = &after->functions.items[i];
            has_partner[i] = true;
        }
    }
}

/* One name may have several hashes, so those that agree in both are paired first. */
static bool pair_functions(struct context *context, struct pairing *pairing)
{
    const struct function_list *before = &pairing->before.list;
    const struct function_list *after = &pairing->after.list;
    bool *has_partner = arena_alloc(context->arena, after->functions.count, sizeof *has_partner);
    if (!has_partner) {
        return false;
    }
    for (size_t i = 0; i < before->functions.count; i++) {
        (void)LIST_PUSH(context->arena, &pairing->pairs,
                        (struct function_pair){.before = &before->functions.items[i]});
    }
    find_partners(context, pairing, true, has_partner);
    find_partners(context, pairing, false, has_partner);
    for (size_t i = 0; i < after->functions.count; i++) {
        (void)(has_partner[i] ||
               LIST_PUSH(context->arena, &pairing->pairs,
                         (struct function_pair){.after = &after->functions.items[i]}));
    }
    return !context->budget->exhausted;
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
        function.name = function.name && pairing->after.list.has_hashed_names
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

static int by_kind_and_weight(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    const int order = (a->weight < b->weight) - (a->weight > b->weight);
    return order != 0 ? order : strcmp(a->function.name, b->function.name);
}

static void list_changes(struct context *context, const struct pairing *pairing, size_t top,
                         struct profcheck_diff *diff)
{
    LIST(struct change) changes = {0};
    LIST(struct profcheck_changed_function) largest[PROFCHECK_CHANGE_COUNT] = {0};
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        const struct change change = change_of(pairing, pairing->pairs.items[i]);
        (void)(change.kind != PROFCHECK_CHANGE_COUNT &&
               LIST_PUSH(context->arena, &changes, change));
    }
    LIST_SORT(&changes, by_kind_and_weight);
    for (size_t i = 0; i < changes.count; i++) {
        struct change *change = &changes.items[i];
        struct profcheck_changes *listed = &diff->changes[change->kind];
        if (listed->count++ < top) {
            const char *name = change->function.name;
            change->function.name = arena_copy(context->kept, name, strlen(name) + 1, 1);
            (void)LIST_PUSH(context->kept, &largest[change->kind], change->function);
            listed->largest = largest[change->kind].items;
            listed->listed = largest[change->kind].count;
        }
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
               pairing->after.list.are_allocations ? "allocated bytes" : "total count",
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

static struct side side_of(struct arena *arena, const struct function_list *all, bool second_stage)
{
    struct side side = {.list = *all};
    size_t count = 0;
    for (size_t i = 0; i < all->functions.count; i++) {
        count += all->functions.items[i].is_second_stage == second_stage;
    }
    if (count < all->functions.count) {
        memset(&side.list.functions, 0, sizeof side.list.functions);
        for (size_t i = 0; i < all->functions.count; i++) {
            (void)(all->functions.items[i].is_second_stage == second_stage &&
                   LIST_PUSH(arena, &side.list.functions, all->functions.items[i]));
        }
    }
    side.total = total_of_list(&side.list);
    return side;
}

static bool has_any_function(const struct pairing *pairing)
{
    return pairing->before.list.functions.count + pairing->after.list.functions.count > 0;
}

/* The limits hold for it if the old profile has counts in it. NULL when memory ran out. */
static struct profcheck_diff *diff_stage(struct context *context, struct pairing *pairing,
                                         const char *stage,
                                         const struct profcheck_diff_options *options)
{
    struct profcheck_diff *diff = arena_alloc(context->kept, 1, sizeof *diff);
    if (!diff || !pair_functions(context, pairing)) {
        return NULL;
    }
    const struct overlap measured = measure_overlap(context, pairing);
    diff->before = activity_of(&pairing->before.list);
    diff->after = activity_of(&pairing->after.list);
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
    struct pairing first = {.before = side_of(context->arena, &before->list, false),
                            .after = side_of(context->arena, &after->list, false)};
    struct pairing second = {.before = side_of(context->arena, &before->list, true),
                             .after = side_of(context->arena, &after->list, true)};
    const bool has_first = has_any_function(&first) || !has_any_function(&second);
    struct profcheck_diff *diff = diff_stage(context, has_first ? &first : &second, "", options);
    if (diff && has_first && has_any_function(&second)) {
        diff->context_sensitive = diff_stage(context, &second, "context-sensitive ", options);
    }
    return context->budget->exhausted ? NULL : diff;
}
