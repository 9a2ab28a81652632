#include "validators/match/report_loss.h"

#include "codecs/instr/indexed/tally.h"

void count_reported(struct report_loss *loss, const struct candidate *candidate)
{
    const struct programs programs = programs_of(candidate);
    for (size_t n = 0; n < programs.count; n++) {
        for (size_t i = 0; i < programs.items[n].reported.count; i++) {
            key_map_add(&loss->functions, programs.items[n].reported.items[i].key, 0);
        }
    }
}

/* A function without a data record, such as a placeholder for an unused inline function, has no
 * counts to lose. llvm-cov drops it if the profile has its name with other hashes, which is
 * harmless where another binary has that function. It tells hashes apart by the bit of the stage,
 * too. */
static bool is_lost(const struct profile_index *index, const struct reported_function *function,
                    bool is_complete)
{
    const struct profiled *all = index->functions.items;
    const size_t first = key_map_find(&index->by_name, function->name_hash);
    if (first == NO_INDEX) {
        return is_complete && function->has_record;
    }
    bool is_mismatched = false;
    for (size_t i = first; i != NO_INDEX && spend_work(index->context, 1); i = all[i].next) {
        const uint64_t difference = all[i].function->hash ^ function->hash;
        if (difference == 0 && (all[i].is_matched || !function->has_record)) {
            return false;
        }
        is_mismatched |= !(difference & CONTEXT_SENSITIVE_HASH_BIT);
    }
    return function->has_record || (is_mismatched && !all[first].name_is_matched);
}

/* Appends the functions of a claimed binary that the profile loses, and returns the name of the
 * first, or an empty one. With `is_complete`, the profile would have each function that was built,
 * so one that it lacks is not known to have never run. */
static struct bytes list_lost(const struct profile_index *index, const struct match *match,
                              size_t candidate, bool is_complete, struct arena *arena,
                              lost_function_list *lost)
{
    const struct programs programs = programs_of(&match->candidates.items[candidate]);
    struct bytes first = {0};
    for (size_t n = 0; n < programs.count; n++) {
        const struct instrumented *program = &programs.items[n];
        for (size_t i = 0; i < program->reported.count; i++) {
            const struct reported_function *function = &program->reported.items[i];
            if (is_lost(index, function, is_complete) &&
                LIST_PUSH(arena, lost, (struct lost_function){candidate, function->key}) &&
                first.size == 0) {
                first = instrumented_name(program, function->name_hash);
            }
        }
    }
    return first;
}

/* Whether functions that only the binary has would show that. The slices of a universal file may
 * differ anyway, and a linker leaves out parts of an object. */
static bool may_be_later_build(const struct candidate *candidate)
{
    const struct programs programs = programs_of(candidate);
    return candidate->relation != ID_SAME && programs.count == 1 &&
           !programs.items->object->is_relocatable;
}

/* A raw shard has every function that was built into its binary. */
static void count_unprofiled(const struct profile_index *index, const struct candidate *candidate,
                             struct built_share *share)
{
    const struct programs programs = programs_of(candidate);
    for (size_t i = 0; may_be_later_build(candidate) && i < programs.items->functions.count; i++) {
        const struct counted_function *built = &programs.items->functions.items[i];
        share->total += !built->is_least;
        if (!built->is_least && !first_named(index, built->name_hash) && share->count++ == 0) {
            share->first = instrumented_name(programs.items, built->name_hash);
        }
    }
}

/* A sparse profile leaves out what never ran. */
static bool lists_unrun(const struct profile_index *index)
{
    for (size_t i = 0; i < index->functions.count; i++) {
        if (weight_of_record(index->functions.items[i].function) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether a function that the binary has, and the profile lacks, is new, or an absent one renamed.
 */
static bool shows_new_functions(const struct standing *standing, const struct candidate *candidate,
                                bool has_unrun)
{
    return may_be_later_build(candidate) &&
           (standing->module_count > 0 || has_unrun || standing->functions.absent > 0);
}

static void measure_report(const struct profile_index *index, const struct match *match,
                           struct arena *arena, struct standing *standing)
{
    const bool has_unrun = standing->module_count == 0 && lists_unrun(index);
    for (size_t i = 0; i < standing->chosen.count; i++) {
        const size_t chosen = standing->chosen.items[i].candidate;
        const struct candidate *candidate = &match->candidates.items[chosen];
        const struct bytes first =
            list_lost(index, match, chosen, shows_new_functions(standing, candidate, has_unrun),
                      arena, &standing->lost_functions);
        standing->measures_report |= is_mapped(candidate);
        if (standing->lost.first.size == 0) {
            standing->lost.first = copy_name(arena, first);
        }
    }
    struct report_loss loss = report_loss_in(index->context);
    for (size_t i = 0; i < standing->lost_functions.count; i++) {
        key_map_add(&loss.lost, standing->lost_functions.items[i].key, 0);
    }
    for (size_t i = 0; loss.lost.count > 0 && i < standing->chosen.count; i++) {
        count_reported(&loss, &match->candidates.items[standing->chosen.items[i].candidate]);
    }
    standing->lost.count = loss.lost.count;
    standing->lost.total = loss.functions.count;
}

void measure_built_functions(const struct profile_index *index, const struct match *match,
                             struct arena *arena, struct standing *standing)
{
    for (size_t i = 0; index->module_count > 0 && i < standing->chosen.count; i++) {
        count_unprofiled(index, &match->candidates.items[standing->chosen.items[i].candidate],
                         &standing->unprofiled);
    }
    standing->unprofiled.first = copy_name(arena, standing->unprofiled.first);
    if (match->options->limit_stale && !(standing->flags & FLAG_IR)) {
        measure_report(index, match, arena, standing);
    }
}
