/* `info` shows the numbers that a profile was made of, and `diff` the edits between two of them, as
 * docs/diff.md defines its figures. */
#include "fuzz/scenario/scenario.h"

#define MILLION 1e6

enum family { COUNTERS, SAMPLES, CONTEXTS, HEAP, FAMILY_COUNT };

/* In the others a hash stands for a function's caller. */
static bool has_hashes(enum family family)
{
    return family == COUNTERS || family == SAMPLES;
}

/* MemProf lists only the functions that allocate, if only 0 bytes. */
static bool has_run(enum family family, const struct function *function)
{
    return family == HEAP ? function->name != NULL : total_of(function) > 0;
}

/* ---- info ---- */

static uint64_t total_named(const profcheck_result *result, const char *name)
{
    const struct profcheck_total *total = NULL;
    for (size_t i = 0; (total = profcheck_total_at(result, i)) != NULL; i++) {
        if (strcmp(total->name, name) == 0) {
            return total->value;
        }
    }
    return UINT64_MAX;
}

static uint64_t largest_counter(const struct function *function)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < function->counter_count; i++) {
        keep_larger(&largest, function->counters[i]);
    }
    return largest;
}

static struct bytes profile_of(struct scenario *scenario, const struct program *program,
                               enum family family)
{
    return family == COUNTERS   ? counter_profile(scenario, program, ":ir\n")
           : family == SAMPLES  ? sample_profile(scenario, program, NULL)
           : family == CONTEXTS ? contextual_profile(scenario, program)
                                : heap_profile(scenario, program);
}

static void expect_totals(const struct scenario *scenario, const profcheck_result *result,
                          const struct program *program, enum family family)
{
    uint64_t executed = 0;
    uint64_t counters = 0;
    uint64_t largest = 0;
    for (size_t i = 0; i < program->count; i++) {
        executed += has_run(family, &program->functions[i]);
        counters += program->functions[i].counter_count;
        keep_larger(&largest, largest_counter(&program->functions[i]));
    }
    const struct {
        const char *name;
        uint64_t value;
        bool is_shown;
    } totals[] = {
        {"functions", program->count, family != HEAP},
        {"executed_functions", executed, family != HEAP},
        {"total_count", total_of_all(program), family != HEAP},
        {"counters", counters, family == COUNTERS || family == CONTEXTS},
        {"max_count", largest, family == COUNTERS},
        {"samples", total_of_all(program), family == SAMPLES},
        {"contexts", program->count, family == CONTEXTS},
        {"heap_records", program->count, family == HEAP},
        {"alloc_sites", counters, family == HEAP},
    };
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        if (totals[i].is_shown) {
            expect_number(scenario, totals[i].name, "the profile",
                          total_named(result, totals[i].name), totals[i].value);
        }
    }
}

static void expect_kind(struct scenario *scenario, struct bytes profile, enum family family)
{
    static const uint64_t kinds[] = {PROFCHECK_EXPECT_IR, PROFCHECK_EXPECT_SAMPLE,
                                     PROFCHECK_EXPECT_CONTEXTUAL, PROFCHECK_EXPECT_MEMPROF};
    struct profcheck_options options = fuzz_options();
    options.expect = 1 + choose(scenario, 2 * PROFCHECK_EXPECT_CONTEXTUAL - 1);
    expect_rule(scenario, kept(scenario, profcheck_check(profile.data, profile.size, &options)),
                "expect.kind", !(options.expect & kinds[family]));
}

static profcheck_result *described(struct scenario *scenario, const struct program *program,
                                   enum family family)
{
    struct profcheck_options options = fuzz_options();
    options.describe = true;
    const struct bytes profile = profile_of(scenario, program, family);
    profcheck_result *result = checked_as_valid(scenario, profile, &options);
    if (total_of_all(program) > 0) {
        expect_kind(scenario, profile, family);
    }
    expect_totals(scenario, result, program, family);
    expect_functions(scenario, result, program, has_hashes(family));
    for (size_t i = 0; i < program->count; i++) {
        const struct function *made = &program->functions[i];
        expect_number(scenario, "the hotness", made->name,
                      shown_function(result, made->name)->hotness,
                      family == SAMPLES || family == HEAP ? total_of(made) : largest_counter(made));
    }
    require(functions_fault(result));
    return result;
}

/* ---- diff ---- */

/* In `before` and `after`, a function has the same place. One that is left out has no name. */
struct revision {
    struct program before;
    struct program after;
    enum family family;
};

static void leave_out(struct function *function)
{
    *function = (struct function){0};
}

static struct revision choose_revision(struct scenario *scenario)
{
    enum { SAME, NEW_HASH, NEW_COUNTER, ADDED, REMOVED };
    enum { EDIT_CHOICES = 8 }; /* the others change nothing either */
    struct revision revision = {.family = (enum family)choose(scenario, FAMILY_COUNT)};
    revision.before = revision.after = choose_program(scenario, false);
    if (!one_in(scenario, 4)) {
        run_again(scenario, &revision.after);
    }
    /* The first function stays, so that neither profile is empty. */
    for (size_t i = 1; i < revision.after.count; i++) {
        const unsigned edit = choose(scenario, EDIT_CHOICES);
        struct function *function = &revision.after.functions[i];
        function->hash += edit == NEW_HASH;
        function->counter_count += edit == NEW_COUNTER && revision.family != SAMPLES;
        if (edit == ADDED || edit == REMOVED) {
            leave_out(edit == ADDED ? &revision.before.functions[i] : function);
        }
    }
    return revision;
}

static struct program without_gaps(const struct program *program)
{
    struct program packed = {0};
    for (size_t i = 0; i < program->count; i++) {
        if (program->functions[i].name) {
            packed.functions[packed.count++] = program->functions[i];
        }
    }
    return packed;
}

static double share_in(const struct program *program, uint64_t count)
{
    return count > 0 ? (double)count / (double)total_of_all(program) : 0;
}

static bool has_changed(enum family family, const struct function *old, const struct function *new)
{
    return old->name && new->name &&
           ((has_hashes(family) && old->hash != new->hash) ||
            (family != HEAP && old->counter_count != new->counter_count));
}

static double overlap_of(const struct revision *revision)
{
    double shares = 0;
    uint64_t in_both = 0;
    for (size_t i = 0; i < revision->after.count; i++) {
        const struct function *old = &revision->before.functions[i];
        const struct function *new = &revision->after.functions[i];
        const bool is_apart = old->hash != new->hash || has_changed(revision->family, old, new);
        for (size_t n = 0; n < MOST_COUNTERS; n++) {
            const double old_share = share_in(&revision->before, old->counters[n]);
            const double new_share = share_in(&revision->after, new->counters[n]);
            shares += is_apart ? 0 : old_share < new_share ? old_share : new_share;
            in_both += old->counters[n] < new->counters[n] ? old->counters[n] : new->counters[n];
        }
    }
    const uint64_t in_either =
        total_of_all(&revision->before) + total_of_all(&revision->after) - in_both;
    return revision->family != SAMPLES ? shares
           : in_both > 0               ? (double)in_both / (double)in_either
                                       : 0;
}

static uint64_t per_million(double share)
{
    return (uint64_t)(share * MILLION + 0.5);
}

static enum profcheck_change change_at(const struct revision *revision, size_t index)
{
    const struct function *old = &revision->before.functions[index];
    const struct function *new = &revision->after.functions[index];
    if (has_changed(revision->family, old, new)) {
        return PROFCHECK_CHANGED;
    }
    if (has_run(revision->family, old) != has_run(revision->family, new)) {
        return has_run(revision->family, old) ? PROFCHECK_LOST : PROFCHECK_GAINED;
    }
    return per_million(share_in(&revision->before, total_of(old))) !=
                   per_million(share_in(&revision->after, total_of(new)))
               ? PROFCHECK_MOVED
               : PROFCHECK_CHANGE_COUNT;
}

static void expect_change(const struct scenario *scenario, const struct profcheck_diff *diff,
                          const struct revision *revision, size_t index, const char *name)
{
    const struct function *old = &revision->before.functions[index];
    const struct function *new = &revision->after.functions[index];
    unsigned ours = PROFCHECK_CHANGE_COUNT;
    for (unsigned change = 0; change < PROFCHECK_CHANGE_COUNT; change++) {
        const struct profcheck_changes *changes = &diff->changes[change];
        for (size_t i = 0; i < changes->listed; i++) {
            const struct profcheck_changed_function *listed = &changes->largest[i];
            if (strcmp(listed->name, name) == 0) {
                expect_number(scenario, "the old count", name, listed->old_count, total_of(old));
                expect_number(scenario, "the new count", name, listed->new_count, total_of(new));
                ours = change;
            }
        }
    }
    expect_number(scenario, "the kind of change", name, ours, change_at(revision, index));
}

/* The order of the additions may round the last digit otherwise. */
static void expect_millionths(const struct scenario *scenario, const char *what, uint64_t ours,
                              uint64_t truth)
{
    expect_number(scenario, what, "the profiles", ours, ours + 1 - truth <= 2 ? ours : truth);
}

/* The length of a run must not matter. The tests hold the figure itself to LLVM's. */
static uint64_t similarity_if_longer(struct scenario *scenario, profcheck_result *old,
                                     struct program after)
{
    for (size_t i = 0; i < after.count; i++) {
        for (size_t n = 0; n < MOST_COUNTERS; n++) {
            after.functions[i].counters[n] *= 3;
        }
    }
    return profcheck_diff(old, described(scenario, &after, SAMPLES), NULL)->similarity_per_million;
}

void diff_story(struct scenario *scenario)
{
    const struct revision revision = choose_revision(scenario);
    const struct program before = without_gaps(&revision.before);
    const struct program after = without_gaps(&revision.after);
    profcheck_result *old = described(scenario, &before, revision.family);
    profcheck_result *new = described(scenario, &after, revision.family);
    const uint64_t least_overlap = choose(scenario, 100);
    const uint64_t most_drop = choose(scenario, 100);
    struct profcheck_diff_options options = PROFCHECK_DIFF_OPTIONS_INIT;
    options.min_overlap_percent = (double)least_overlap;
    options.max_drop_percent = (double)most_drop;
    options.limit_drop = true;
    const struct profcheck_diff *diff = profcheck_diff(old, new, &options);
    require(diff ? NULL : faultf("%s: we refuse with %s", scenario->judge, error_of(new)));
    assert(diff);

    for (size_t i = 0; i < revision.after.count; i++) {
        const char *old_name = revision.before.functions[i].name;
        const struct profcheck_function *shown =
            old_name ? shown_function(old, old_name)
                     : shown_function(new, revision.after.functions[i].name);
        expect_change(scenario, diff, &revision, i, shown->name);
    }
    const uint64_t ours = diff->overlap_per_million;
    expect_millionths(scenario, "the overlap", ours, per_million(overlap_of(&revision)));
    expect_millionths(scenario, "the similarity", diff->similarity_per_million,
                      revision.family == SAMPLES ? similarity_if_longer(scenario, old, after)
                                                 : ours);
    require(findings_fault(new, SIZE_MAX));
    const uint64_t total = total_of_all(&before);
    expect_rule(scenario, new, "diff.no-baseline", total == 0);
    expect_rule(scenario, new, "diff.overlap", total > 0 && ours < least_overlap * 10000);
    expect_rule(scenario, new, "diff.drop", 100 * total_of_all(&after) < (100 - most_drop) * total);
}
