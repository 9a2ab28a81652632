#include "lib/merge/batch.h"

#include "lib/families/registry.h"
#include "lib/merge/election.h"
#include "lib/merge/fitness.h"

#include <math.h>

static const struct format *format_named(const char *name)
{
    const struct format *format = NULL;
    for (size_t i = 0; name && (format = format_at(i)) != NULL; i++) {
        if (strcmp(format->name, name) == 0) {
            break;
        }
    }
    return format && format->family->merge.sum ? format : NULL;
}

void batch_begin(struct batch *batch, struct checked *total,
                 const struct profcheck_merge_options *options,
                 const struct profcheck_target *target)
{
    *batch =
        (struct batch){.merger = options->by_llvm ? MERGED_BY_LLVM : MERGED_BY_PROFCHECK,
                       .format = options->family_of_target ? format_named(target->format) : NULL,
                       .max_share_percent = options->max_share_percent,
                       .budget = budget_unlimited(),
                       .arena = arena_on(&batch->budget)};
    batch->votes_by_function = options->votes_by_function && !options->by_llvm && batch->format &&
                               batch->format->family->merge.class_of;
    batch->shapes = shape_table_in(&batch->arena, total->settings.options.hash_seed);
    sum_begin(&batch->sum, total, target);
}

void batch_release(struct batch *batch)
{
    arena_clear(&batch->arena);
}

/* ---- A round ---- */

/* The entry of the file that has come. NULL without memory. */
static struct entry *next_entry(struct batch *batch)
{
    if (batch->next == batch->entries.count &&
        !LIST_PUSH(&batch->arena, &batch->entries, (struct entry){.state = ENTRY_UNFIT})) {
        return NULL;
    }
    return &batch->entries.items[batch->next++];
}

void batch_pass_over(struct batch *batch)
{
    struct entry *entry = next_entry(batch);
    if (entry) {
        entry->state = ENTRY_UNFIT;
    }
}

static uint16_t votes_of(struct batch *batch, const struct voter *voter)
{
    size_t index = 0;
    while (index < batch->votes.count && !is_same_voter(&batch->votes.items[index].voter, voter)) {
        index++;
    }
    if (index > UINT16_MAX) {
        budget_allocation_failed(&batch->budget);
    }
    (void)(index == batch->votes.count &&
           LIST_PUSH(&batch->arena, &batch->votes, (struct votes){*voter, 0}));
    return (uint16_t)index;
}

/* Whether an earlier round has found the file at fault. If so, says why. */
static bool is_blamed(const struct batch *batch, const struct entry *entry,
                      const struct offer *offer, struct context *context)
{
    if (entry->state == ENTRY_TOO_COSTLY) {
        report_too_costly(offer->file, context);
    } else if (entry->state == ENTRY_TOO_LARGE) {
        report(
            context, RULE_MERGE_SHARE, 0,
            "the file has %.4g%% of the total count, without any larger file that is refused; --max-share allows %g%%",
            entry->total, batch->max_share_percent);
    }
    return entry->state == ENTRY_TOO_COSTLY || entry->state == ENTRY_TOO_LARGE;
}

static bool add_to_sum(struct batch *batch, struct entry *entry, const struct offer *offer,
                       struct shape_verdict shapes, struct context *context)
{
    struct key_map outvoted = key_map_in(context->arena, batch->shapes.seed);
    if (shapes.own) {
        find_outvoted(&batch->shapes, &outvoted);
    }
    batch->sum.summing.outvoted = shapes.own ? &outvoted : NULL;
    const bool is_added =
        !context->budget->exhausted &&
        sum_add(&batch->sum, offer->file, context, offer->weight, offer->path, &entry->total);
    batch->sum.summing.outvoted = NULL;
    return is_added;
}

static enum entry_state judge(struct batch *batch, struct entry *entry, const struct offer *offer,
                              struct context *context)
{
    const struct checked *file = offer->file;
    struct voter voter = voter_of(file, batch->merger);
    if (batch->sum.target->partial != PROFCHECK_AS_INPUT) {
        disregard_marks(&voter);
    }
    if (is_blamed(batch, entry, offer, context) ||
        !is_fit_to_merge(file, context, &voter, batch->merger) ||
        (batch->format && !is_fit_for_format(context, &voter, batch->format))) {
        return ENTRY_UNFIT;
    }
    entry->votes = votes_of(batch, &voter);
    entry->strain = strain_of(file);
    if (!meets_standard(&voter, &batch->standard, batch->is_alone)) {
        report_outvoted(file, context, &voter, &batch->standard);
        return ENTRY_OF_OTHER_KIND;
    }
    const struct shape_verdict shapes = examine_shapes(&batch->shapes, offer->shapes);
    entry->ballot = (uint32_t)shapes.ballot;
    if (shapes.own && !batch->votes_by_function) {
        const void *model = load_model(file, context, context->arena);
        if (model) {
            file->family->merge.report_shape(context, model, shapes.own, &shapes.usual);
        }
        return ENTRY_OF_OTHER_SHAPE;
    }
    if (batch->merger == MERGED_BY_PROFCHECK && !batch->budget.exhausted &&
        !add_to_sum(batch, entry, offer, shapes, context)) {
        return ENTRY_UNFIT;
    }
    adopt_shapes(&batch->shapes, offer->shapes, shapes);
    batch->standard = standard_with(&batch->standard, &voter, batch->is_alone);
    return ENTRY_ADDED;
}

bool batch_take(struct batch *batch, const struct offer *offer, struct context *context)
{
    struct entry *entry = batch->budget.exhausted ? NULL : next_entry(batch);
    if (!entry) {
        budget_allocation_failed(context->budget);
        return false;
    }
    batch->sum.summing.input_number = batch->next;
    entry->state = (uint8_t)judge(batch, entry, offer, context);
    return entry->state == ENTRY_ADDED;
}

/* ---- Counting the votes ---- */

static struct entry *end_of(const struct batch *batch)
{
    return batch->entries.count > 0 ? &batch->entries.items[batch->entries.count]
                                    : batch->entries.items;
}

static bool has_vote(const struct entry *entry)
{
    return entry->state >= ENTRY_OF_OTHER_KIND;
}

/* Makes the majority's kind the standard. False unless the round has gone by that. */
static bool settle_kind(struct batch *batch)
{
    uint64_t voters = 0;
    for (size_t i = 0; i < batch->votes.count; i++) {
        batch->votes.items[i].files = 0;
    }
    for (struct entry *entry = batch->entries.items; entry != end_of(batch); entry++) {
        if (has_vote(entry)) {
            batch->votes.items[entry->votes].files++;
            voters++;
        }
    }
    batch->is_alone = voters == 1;
    batch->standard = majority_of(batch->votes.items, batch->votes.count, batch->is_alone);
    bool was_right = true;
    for (struct entry *entry = batch->entries.items; entry != end_of(batch); entry++) {
        was_right &= !has_vote(entry) ||
                     meets_standard(&batch->votes.items[entry->votes].voter, &batch->standard,
                                    batch->is_alone) == (entry->state != ENTRY_OF_OTHER_KIND);
    }
    return was_right;
}

/* Makes the shapes of the elected files the standard. False unless the round has added just those.
 */
static bool settle_shapes(struct batch *batch)
{
    struct shape_table *table = &batch->shapes;
    if (batch->votes_by_function) {
        return table->contested == 0 || elect_by_function(table);
    }
    if (table->contested > batch->contested_before) {
        return false; /* the ballots of the earlier files lack the functions that were contested
                         later */
    }
    if (table->contested == 0) {
        return true;
    }
    struct arena scratch = arena_on(&batch->budget);
    struct party *parties = arena_alloc(&scratch, table->ballots.strings.count, sizeof *parties);
    bool was_right = true;
    if (parties) {
        for (struct entry *entry = batch->entries.items; entry != end_of(batch); entry++) {
            if (entry->state >= ENTRY_OF_OTHER_SHAPE && parties[entry->ballot].files++ == 0) {
                parties[entry->ballot].first_file = (size_t)(entry - batch->entries.items);
            }
        }
        elect(table, parties, &scratch);
        for (struct entry *entry = batch->entries.items; entry != end_of(batch); entry++) {
            was_right &= entry->state < ENTRY_OF_OTHER_SHAPE ||
                         parties[entry->ballot].is_elected == (entry->state == ENTRY_ADDED);
        }
    }
    arena_clear(&scratch);
    return was_right;
}

/* If the sum cannot be written, refuses the files that strain it most. False if it has. */
static bool settle_cost(struct batch *batch)
{
    unsigned worst = 0;
    for (struct entry *entry = batch->entries.items; entry != end_of(batch); entry++) {
        worst = entry->state == ENTRY_ADDED && entry->strain > worst ? entry->strain : worst;
    }
    if (worst == 0 || !sum_passes_limit(&batch->sum)) {
        return true;
    }
    for (struct entry *entry = batch->entries.items; entry != end_of(batch); entry++) {
        if (entry->state == ENTRY_ADDED && entry->strain > 0 && entry->strain + 1U >= worst) {
            entry->state = ENTRY_TOO_COSTLY;
        }
    }
    return false;
}

/* Of the added files that have at most `largest`. */
static double total_up_to(const struct batch *batch, double largest)
{
    double total = 0;
    for (struct entry *entry = batch->entries.items; entry != end_of(batch); entry++) {
        total += entry->state == ENTRY_ADDED && entry->total <= largest ? entry->total : 0;
    }
    return total;
}

/* Whether any counts are left if files are refused until none has too large a share of the rest. */
static bool can_bound_all_shares(const struct batch *batch)
{
    double total = INFINITY;
    for (double rest = total_up_to(batch, total); rest < total;) {
        total = rest;
        rest = total_up_to(batch, batch->max_share_percent * total / 100);
    }
    return total > 0;
}

/* Refuses the files whose share is too large. False if there were any. */
static bool settle_shares(struct batch *batch)
{
    const bool repeats = batch->max_share_percent > 0 && can_bound_all_shares(batch);
    bool was_right = true;
    for (bool found = batch->max_share_percent > 0; found; found &= repeats) {
        const double total = total_up_to(batch, INFINITY);
        found = false;
        for (struct entry *entry = batch->entries.items; entry != end_of(batch); entry++) {
            if (!batch->has_spared_shares && entry->state == ENTRY_ADDED &&
                entry->total > batch->max_share_percent * total / 100) {
                *entry =
                    (struct entry){.total = 100 * entry->total / total, .state = ENTRY_TOO_LARGE};
                found = true;
                was_right = false;
            }
        }
    }
    batch->has_spared_shares |= !repeats && !was_right;
    return was_right;
}

/* False if there must be another round, which it begins. */
static bool settle(struct batch *batch)
{
    const bool is_of_kind = settle_kind(batch);
    const bool is_of_shape = is_of_kind && settle_shapes(batch);
    if (batch->budget.exhausted || (is_of_shape && settle_cost(batch) && settle_shares(batch))) {
        return true;
    }
    const bool was_elected =
        batch->votes_by_function || batch->shapes.contested == batch->contested_before;
    if (is_of_kind && !is_of_shape && was_elected) {
        forget_files(&batch->shapes);
    } else {
        forget_standards(&batch->shapes); /* there was no election, or its result is void */
    }
    batch->contested_before = batch->shapes.contested;
    batch->next = 0;
    sum_restart(&batch->sum);
    return false;
}

bool batch_wants(struct batch *batch, size_t *index)
{
    for (;;) {
        while (batch->next < batch->entries.count &&
               batch->entries.items[batch->next].state == ENTRY_UNFIT) {
            batch->next++;
        }
        *index = batch->next;
        if (batch->budget.exhausted || batch->next < batch->entries.count) {
            return !batch->budget.exhausted;
        }
        if (settle(batch)) {
            return false;
        }
    }
}

bool batch_largest_share(const struct batch *batch, size_t *index, double *percent)
{
    const struct entry *largest = NULL;
    for (struct entry *entry = batch->entries.items; entry != end_of(batch); entry++) {
        if (entry->state == ENTRY_ADDED && entry->total > (largest ? largest->total : 0)) {
            largest = entry;
        }
    }
    if (largest) {
        *index = (size_t)(largest - batch->entries.items);
        *percent = 100 * largest->total / total_up_to(batch, INFINITY);
    }
    return largest != NULL;
}

void batch_end(struct batch *batch)
{
    struct context *context = &batch->sum.total->check.context;
    if (batch->budget.exhausted) {
        budget_allocation_failed(context->budget);
    } else if (batch->next < batch->entries.count || !settle_shares(batch)) {
        report(context, RULE_MERGE_UNFINISHED, 0,
               "the merge has not had all the files that it wants again");
        return;
    }
    if (batch->format) {
        sum_allow_empty(&batch->sum, batch->format->family);
    }
    sum_end(&batch->sum);
}
