/* The last step of a match of counters: one table decides. docs/binaries.md mirrors it. */
#include "codecs/report/escape.h"
#include "validators/match/standing.h"

struct decision {
    struct match *match;
    const struct standing *standing;
    const struct weights *weights;
    bool excuses_absent; /* the profile is known to be from other binaries too */
    double percent;      /* that counts against --max-stale */
};

static bool has_source(const struct decision *decision)
{
    return decision->match->has_same_id || decision->standing->chosen.count > 0 ||
           decision->standing->moved.count > 0;
}

/* The nearest chosen binary that has another id, or NULL. */
static const struct candidate *find_rebuilt(const struct decision *decision)
{
    for (size_t i = 0; i < decision->standing->chosen.count; i++) {
        const struct candidate *candidate =
            &decision->match->candidates.items[decision->standing->chosen.items[i].candidate];
        if (candidate->relation == ID_OTHER) {
            return candidate;
        }
    }
    return NULL;
}

static bool is_of_other_build(const struct decision *decision)
{
    const struct match *match = decision->match;
    return !match->limit_stale &&
           (count_with_relation(match, ID_OTHER) == match->candidates.count ||
            find_rebuilt(decision));
}

static void report_other_build(const struct decision *decision)
{
    const struct match *match = decision->match;
    report_other_build_id(match, match->candidates.count == 1 ? match->candidates.items
                                                              : find_rebuilt(decision));
}

static bool is_unrelated(const struct decision *decision)
{
    return !is_of_other_build(decision) && !has_source(decision);
}

static void report_unrelated(const struct decision *decision)
{
    const struct match *match = decision->match;
    const struct overlap *nearest = &decision->standing->nearest;
    report(match->context, RULE_BINARY_UNRELATED, 0,
           "the profile has %zu functions, and %s%s has %" PRIu64 ", but only %" PRIu64
           " names are in both",
           decision->standing->name_count, match->candidates.count > 1 ? "the nearest, " : "",
           title_of(match, &match->candidates.items[nearest->candidate]).text, nearest->total,
           nearest->named);
}

static bool has_moved(const struct decision *decision)
{
    return decision->standing->moved.count > 0;
}

static void report_moved(const struct decision *decision)
{
    const struct moved_functions *moved = &decision->standing->moved;
    report(decision->match->context, RULE_BINARY_SOURCE_PATH, 0,
           "%" PRIu64 " static function%s absent only because the source path differs: the "
           "profile has %s, and the binary %s",
           moved->count, moved->count == 1 ? " is" : "s are", quote(moved->first_in_profile).text,
           quote(moved->first_in_binary).text);
}

static bool is_stale(const struct decision *decision)
{
    const struct standing *standing = decision->standing;
    const bool misses_absent = !decision->excuses_absent && standing->module_count > 0 &&
                               standing->functions.absent > standing->moved.count;
    return standing->functions.stale > 0 ||
           (has_source(decision) && !is_of_other_build(decision) &&
            (misses_absent || is_too_stale(decision->match, decision->percent)));
}

static void report_stale(const struct decision *decision)
{
    report_staleness(decision->match, decision->percent, "counts");
}

/* A profile matches if no row applies. */
static const struct {
    bool (*applies)(const struct decision *decision);
    void (*explain)(const struct decision *decision);
} table[] = {
    {has_moved, report_moved},
    {is_of_other_build, report_other_build},
    {is_unrelated, report_unrelated},
    {is_stale, report_stale},
};

struct weighed_function {
    const struct unmatched_function *function;
    uint64_t weight;
};

static int compare_weights(const void *left, const void *right)
{
    const struct weighed_function *a = left;
    const struct weighed_function *b = right;
    int order = compare_u64(a->function->state, b->function->state);
    order = order != 0 ? order : compare_u64(b->weight, a->weight);
    return order != 0 ? order : bytes_compare(a->function->name.name, b->function->name.name);
}

static void list_heaviest(const struct decision *decision)
{
    const struct standing *standing = decision->standing;
    LIST(struct weighed_function) listed = {0};
    for (size_t i = 0; i < standing->unmatched.count; i++) {
        const struct weighed_function item = {&standing->unmatched.items[i],
                                              decision->weights->of_unmatched[i]};
        const enum function_state state = item.function->state;
        if (state == FUNCTION_STALE || (state == FUNCTION_ABSENT && !decision->excuses_absent)) {
            (void)LIST_PUSH(decision->match->context->arena, &listed, item);
        }
    }
    LIST_SORT(&listed, compare_weights);
    for (size_t i = 0; i < listed.count && i < MAX_STALE_LISTED; i++) {
        const struct unmatched_function *function = listed.items[i].function;
        list_stale_function(decision->match, function->name.name,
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

static void decide(struct match *match, const struct standing *standing,
                   const struct weights *weights)
{
    struct profcheck_comparison *comparison = &match->comparison;
    *comparison = (struct profcheck_comparison){.compared = PROFCHECK_COMPARED_CHECKSUMS,
                                                .matches = true,
                                                .functions = standing->functions,
                                                .samples = share_of_counts(standing, weights)};
    struct decision decision = {match, standing, weights,
                                .excuses_absent = (match->has_same_id && match->has_id_elsewhere) ||
                                                  standing->module_count > 1};
    decision.percent = decision.excuses_absent ? percent_of((double)comparison->samples.stale,
                                                            comparison->samples.total)
                                               : percent_unusable(&comparison->samples);
    for (size_t row = 0; row < COUNT_OF(table); row++) {
        if (table[row].applies(&decision)) {
            comparison->matches = false;
            table[row].explain(&decision);
        }
    }
    if (!comparison->matches) {
        list_heaviest(&decision);
    }
}

/* A binary with a fault counts if it has the profile's id and no sound one has, or if it may be the
 * only one that fits. True if it is reported. */
static bool report_faulty_binary(const struct match *match)
{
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
        const bool is_needed =
            match->has_same_id
                ? candidate->relation == ID_SAME && !same_belongs
                : !any_belongs && (candidate->relation == ID_MISSING || match->limit_stale);
        if (part && part->fault && is_needed) {
            report_unusable(match, candidate, part);
            return true;
        }
    }
    return false;
}

/* Only llvm-strip can be told from a build that never had a mapping, which is fine for PGO. */
static void expect_mapping(const struct match *match, uint64_t flags)
{
    for (size_t i = 0; !(flags & FLAG_IR) && i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        if (candidate->belongs && !candidate->has_mapping &&
            candidate->binary->identities[0].is_stripped) {
            report(match->context, RULE_BINARY_NO_MAPPING, 0,
                   "%s is stripped, and has no coverage mapping for llvm-cov",
                   title_of(match, candidate).text);
        }
    }
}

void report_standing(struct match *match, const struct standing *standing,
                     const struct weights *weights)
{
    for (size_t i = 0; i < standing->chosen.count; i++) {
        mark_as_source(&match->candidates.items[standing->chosen.items[i].candidate]);
    }
    if (report_faulty_binary(match)) {
        return;
    }
    if (standing->compared_count == 0 || (match->has_same_id && standing->chosen.count == 0)) {
        match_without_functions(match, standing->flags, true);
        return;
    }
    decide(match, standing, weights);
    expect_mapping(match, standing->flags);
}
