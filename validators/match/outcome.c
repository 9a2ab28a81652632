/* The last step of a match of counters: one table decides. docs/binaries.md mirrors it. */
#include "validators/match/choice.h"
#include "validators/match/counters.h"
#include "validators/match/standing.h"

#include <stdio.h>

struct decision {
    struct match *match;
    const struct standing *standing;
    const struct weights *weights;
    bool is_raw;
    bool is_for_report; /* and not for a compiler */
    double loss;        /* the percentage that --max-stale bounds */
};

static const struct candidate *candidate_at(const struct decision *decision, size_t index)
{
    return &decision->match->candidates.items[index];
}

/* Where names differ only by a path or by hashes, that is the cause, whatever the rule. */
static void advise(const struct decision *decision, enum rule rule, const char *otherwise)
{
    const struct standing *standing = decision->standing;
    const char *remedy = remedy_for_near_names(standing->near, standing->functions.absent);
    if (remedy || otherwise) {
        replace_hint(decision->match->context, rule, remedy ? remedy : otherwise);
    }
}

/* Cargo builds and runs these with the flags of the tests. One that shares a stale function with
 * the binaries is from an earlier build. */
static bool is_of_cargo(const struct decision *decision)
{
    const struct standing *standing = decision->standing;
    return standing->is_of_build_script && standing->nearest.named == standing->nearest.matched;
}

/* Absent functions are a fault only where the profile should have just the binaries'. */
static bool has_changed(const struct decision *decision)
{
    const struct standing *standing = decision->standing;
    const bool absent_are_gone =
        !standing->lacks_binary && (decision->is_raw || standing->rebuilt != NO_INDEX);
    return standing->functions.stale > 0 || standing->unprofiled.count > count_near(standing) ||
           (absent_are_gone && standing->functions.absent > count_near(standing));
}

static bool is_of_other_build(const struct decision *decision)
{
    return decision->standing->rebuilt != NO_INDEX &&
           !functions_decide(decision->match, decision->is_raw);
}

static void report_other_build(const struct decision *decision)
{
    const struct standing *standing = decision->standing;
    report_other_build_id(decision->match, candidate_at(decision, standing->rebuilt));
    const bool both_have_more = standing->functions.absent > 0 && standing->unprofiled.count > 0;
    if (!decision->is_raw) {
        advise(decision, RULE_BINARY_BUILD_ID,
               "The profile is from another build. Give the very binary that ran. To use the "
               "profile with a later build, say with --max-stale how much of it may be lost.");
    } else if (both_have_more) {
        advise(decision, RULE_BINARY_BUILD_ID,
               "The profile is from another build, or from another program with much of the same "
               "code. Clear out older profiles, and give each program and library that ran.");
    } else if (!has_changed(decision)) {
        advise(decision, RULE_BINARY_BUILD_ID,
               "The profile is from another build. Give the very binary that ran, and clear out "
               "older profiles. If it was only linked again, add --allow-other-builds.");
    }
    if (standing->functions.stale > 0 && !decision->match->options->limit_stale) {
        report_staleness(decision->match, "counts", decision->loss, "");
    }
}

static bool has_no_binary(const struct decision *decision)
{
    return decision->standing->chosen.count == 0;
}

/* Names a binary that is not instrumented, if there is just one, since it may be the one meant. */
static struct remark remark_on_plain_binary(const struct match *match)
{
    struct remark remark = {""};
    size_t count = 0;
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        if (!instrumented_part(candidate) && count++ == 0) {
            snprintf(remark.text, sizeof remark.text, "; %s is not instrumented",
                     title_of(match, candidate).text);
        }
    }
    return count == 1 ? remark : (struct remark){""};
}

/* A mapping goes with front-end counters, so it shows a build of the wrong kind. */
static const char *remedy_for_other_mode(const struct decision *decision)
{
    const struct match *match = decision->match;
    size_t mapped = 0;
    for (size_t i = 0; i < match->candidates.count; i++) {
        mapped += is_mapped(candidate_at(decision, i));
    }
    if ((decision->standing->flags & FLAG_IR) && mapped == match->candidates.count) {
        return "The profile has IR-level counters, as from -fprofile-generate, but --binary names a build for coverage. "
               "Give the binaries of the build that ran.";
    }
    return match->options->expect == PROFCHECK_EXPECT_COVERAGE && mapped == 0
               ? "No binary of --binary has a coverage mapping. Give those of the build that ran, which was made "
                 "with -fprofile-instr-generate -fcoverage-mapping."
               : NULL;
}

static void report_no_binary(const struct decision *decision)
{
    const struct match *match = decision->match;
    const struct standing *standing = decision->standing;
    const struct overlap *nearest = &standing->nearest;
    const bool has_several = match->candidates.count > 1;
    if (nearest->named == 0) {
        report(match->context, RULE_BINARY_UNRELATED, 0,
               "the profile shares no function with %s%s%s",
               has_several ? "any binary" : "the binary",
               count_near(standing) > 0
                   ? ""
                   : ", so its program or library is probably missing from --binary",
               remark_on_plain_binary(match).text);
    } else {
        report(match->context, RULE_BINARY_UNRELATED, 0,
               "the profile has %zu functions, and %s%s has %" PRIu64 ", but only %" PRIu64
               " %s in both%s",
               standing->name_count, has_several ? "the nearest, " : "",
               title_of(match, candidate_at(decision, nearest->candidate)).text, nearest->total,
               nearest->named, nearest->named == 1 ? "name is" : "names are",
               remark_on_plain_binary(match).text);
    }
    advise(decision, RULE_BINARY_UNRELATED, remedy_for_other_mode(decision));
}

static bool exceeds_bound(const struct decision *decision)
{
    return is_too_stale(decision->match, decision->loss);
}

static struct remark remark_on_binaries(const struct decision *decision)
{
    const struct built_share *lost = &decision->standing->lost;
    const struct built_share *unprofiled = &decision->standing->unprofiled;
    struct remark remark = {""};
    if (decision->is_for_report && lost->count > 0) {
        snprintf(remark.text, sizeof remark.text,
                 "; a coverage report would lose %" PRIu64 " of %" PRIu64
                 " functions (%s), such as %s",
                 lost->count, lost->total, percent_text(decision->loss).text,
                 mark_name(lost->first).text);
    } else if (decision->is_for_report) {
        snprintf(remark.text, sizeof remark.text, "; a coverage report would lose no function");
    } else if (unprofiled->count > 0) {
        snprintf(remark.text, sizeof remark.text, "; %" PRIu64 " %s new, such as %s",
                 unprofiled->count, unprofiled->count == 1 ? "function is" : "functions are",
                 mark_name(unprofiled->first).text);
    }
    return remark;
}

static void report_loss(const struct decision *decision)
{
    const struct profcheck_share *counts = &decision->match->comparison.samples;
    const enum rule rule = report_staleness(decision->match, "counts", decision->loss,
                                            remark_on_binaries(decision).text);
    const bool is_mostly_elsewhere =
        decision->standing->lacks_binary && decision->standing->functions.absent > 0 &&
        (decision->is_for_report ? decision->standing->functions.stale == 0
                                 : counts->absent > counts->stale);
    advise(decision, rule,
           is_mostly_elsewhere
               ? "The profile is also from a program or library that was not given. Add --binary "
                 "for it, or for its folder. If it was given, profile its current build."
               : NULL);
}

/* Another program would have functions of its own. */
static bool has_hidden_build(const struct decision *decision)
{
    const struct standing *standing = decision->standing;
    return !decision->is_raw && !decision->match->options->allow_other_builds &&
           decision->match->has_same_id && standing->lacks_binary &&
           standing->rebuilt == NO_INDEX && standing->functions.absent == 0;
}

static void report_hidden_build(const struct decision *decision)
{
    const struct unknown_ids ids = list_unknown_ids(decision->match);
    report(decision->match->context, RULE_BINARY_EXTRA_BUILD_ID, ids.place,
           "the profile also has the build id %s, which no binary has, but no further function",
           ids.text);
}

/* The first row that applies decides. A profile to which none applies matches. */
static const struct {
    bool (*applies)(const struct decision *decision);
    void (*explain)(const struct decision *decision);
} table[] = {
    {is_of_other_build, report_other_build}, /* binary.build-id */
    {has_no_binary, report_no_binary},       /* binary.unrelated */
    {exceeds_bound, report_loss},            /* binary.too-stale */
    {has_changed, report_loss},              /* binary.stale */
    {has_hidden_build, report_hidden_build}, /* binary.extra-build-id */
};

struct weighed_function {
    const struct unmatched_function *function;
    uint64_t weight;
    bool is_measured;
};

static int compare_weights(const void *left, const void *right)
{
    const struct weighed_function *a = left;
    const struct weighed_function *b = right;
    int order = compare_u64(b->is_measured, a->is_measured);
    order = order != 0 ? order : compare_u64(b->weight, a->weight);
    order = order != 0 ? order : compare_u64(a->function->state, b->function->state);
    return order != 0 ? order : bytes_compare(a->function->name.name, b->function->name.name);
}

/* The functions of a binary that was not given come last, unless they count against the bound. */
static void list_heaviest(const struct decision *decision)
{
    const struct standing *standing = decision->standing;
    struct match *match = decision->match;
    const bool measures_absent =
        match->options->limit_stale ? !decision->is_for_report : !standing->lacks_binary;
    LIST(struct weighed_function) listed = {0};
    for (size_t i = 0; i < standing->unmatched.count; i++) {
        const struct unmatched_function *function = &standing->unmatched.items[i];
        const struct weighed_function item = {function, decision->weights->of_unmatched[i],
                                              measures_absent || function->state == FUNCTION_STALE};
        (void)(function->state != FUNCTION_OF_OTHER_STAGE &&
               LIST_PUSH(match->context->arena, &listed, item));
    }
    LIST_SORT(&listed, compare_weights);
    for (size_t i = 0; i < listed.count && i < stale_list_size(match); i++) {
        const struct unmatched_function *function = listed.items[i].function;
        list_stale_function(match, function->name.name,
                            (struct profcheck_stale_function){NULL, function->name.hash,
                                                              listed.items[i].weight,
                                                              function->state == FUNCTION_ABSENT});
    }
}

static struct profcheck_share share_of_counts(const struct standing *standing,
                                              const struct weights *weights)
{
    struct profcheck_share share = {.total = weights->total};
    for (size_t i = 0; i < standing->unmatched.count; i++) {
        const enum function_state state = standing->unmatched.items[i].state;
        if (state != FUNCTION_OF_OTHER_STAGE) {
            add_saturating(state == FUNCTION_STALE ? &share.stale : &share.absent,
                           weights->of_unmatched[i]);
        }
    }
    return share;
}

static bool is_only_for_compiler(const struct match *match)
{
    const uint64_t either = PROFCHECK_EXPECT_FRONT_END | PROFCHECK_EXPECT_COVERAGE;
    return (match->options->expect & either) == PROFCHECK_EXPECT_FRONT_END;
}

static void decide(struct match *match, const struct standing *standing,
                   const struct weights *weights)
{
    struct profcheck_comparison *comparison = &match->comparison;
    *comparison = (struct profcheck_comparison){.compared = PROFCHECK_COMPARED_CHECKSUMS,
                                                .matches = true,
                                                .functions = standing->functions,
                                                .samples = share_of_counts(standing, weights)};
    struct decision decision = {match, standing, weights, .is_raw = standing->module_count > 0,
                                .is_for_report =
                                    standing->measures_report && !is_only_for_compiler(match)};
    if (is_of_cargo(&decision)) {
        for (size_t i = 0; i < match->candidates.count; i++) {
            match->candidates.items[i].belongs = false;
        }
        return;
    }
    decision.loss = decision.is_for_report
                        ? percent_of((double)standing->lost.count, standing->lost.total)
                        : percent_unusable(&comparison->samples);
    for (size_t i = 0; decision.is_for_report && i < standing->lost_functions.count; i++) {
        (void)LIST_PUSH(match->context->kept, &match->lost, standing->lost_functions.items[i]);
    }
    report_near_names(match->context, standing->near);
    size_t row = 0;
    while (row < COUNT_OF(table) && !table[row].applies(&decision)) {
        row++;
    }
    if (row < COUNT_OF(table)) {
        table[row].explain(&decision);
    }
    comparison->matches = row == COUNT_OF(table) && count_near(standing) == 0;
    if (!comparison->matches) {
        list_heaviest(&decision);
    }
}

/* A binary with a fault counts if it has the profile's id and no sound one has, or if it may be the
 * only one that fits: no sound one does, or they lack functions of a raw shard. True if it is
 * reported. */
static bool report_faulty_binary(const struct match *match, const struct standing *standing)
{
    const bool is_raw = standing->module_count > 0;
    const bool leaves_functions =
        is_raw && !standing->lacks_binary && standing->functions.absent > 0;
    bool any_belongs = false;
    bool same_belongs = false;
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        any_belongs |= candidate->belongs;
        same_belongs |= candidate->belongs && candidate->relation == ID_SAME;
    }
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        const struct binary_part *part = instrumented_part(candidate);
        const bool is_needed = match->has_same_id ? candidate->relation == ID_SAME && !same_belongs
                                                  : (!any_belongs || leaves_functions) &&
                                                        (candidate->relation == ID_MISSING ||
                                                         functions_decide(match, is_raw));
        if (part && part->fault && is_needed) {
            report_unusable(match, candidate, part);
            return true;
        }
    }
    return false;
}

/* What a binary has in common with its stripped copy. */
static uint64_t key_of_copies(const struct match *match, const struct overlap *overlap)
{
    const struct bytes id = match->candidates.items[overlap->candidate].build_id;
    return id.size > 0 ? keyed_hash(match->context->hash_seed, id) : overlap->matched;
}

/* Only llvm-strip can be told from a build that never had a mapping, which is fine for PGO. */
static void expect_mapping(const struct match *match, const struct standing *standing)
{
    if ((standing->flags & FLAG_IR) || is_only_for_compiler(match)) {
        return;
    }
    struct key_map mapped = key_map_in(match->context->arena, match->context->hash_seed);
    for (size_t i = 0; standing->chosen.count > 1 && i < standing->chosen.count; i++) {
        if (match->candidates.items[standing->chosen.items[i].candidate].has_mapping) {
            key_map_add(&mapped, key_of_copies(match, &standing->chosen.items[i]), i);
        }
    }
    for (size_t i = 0; i < standing->chosen.count; i++) {
        const struct candidate *candidate =
            &match->candidates.items[standing->chosen.items[i].candidate];
        if (candidate->belongs && !candidate->has_mapping &&
            candidate->binary->identities[0].is_stripped &&
            key_map_find(&mapped, key_of_copies(match, &standing->chosen.items[i])) == NO_INDEX) {
            report(match->context, RULE_BINARY_NO_MAPPING, 0,
                   "%s is stripped, and has no coverage mapping for llvm-cov",
                   title_of(match, candidate).text);
        }
    }
}

void report_standing(struct match *match, const struct standing *standing,
                     const struct weights *weights)
{
    match->part = COMPARED_COUNTERS;
    for (size_t i = 0; i < standing->chosen.count; i++) {
        mark_as_source(&match->candidates.items[standing->chosen.items[i].candidate]);
    }
    if (report_faulty_binary(match, standing)) {
        return;
    }
    if (standing->compared_count == 0 || (match->has_same_id && standing->chosen.count == 0)) {
        match_by_build_ids(match, standing->flags);
        return;
    }
    decide(match, standing, weights);
    expect_mapping(match, standing);
}
