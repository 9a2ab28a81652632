/* Whether a sound file is the kind of profile that the caller expects. */
#include "lib/check/checked.h"
#include "validators/match/blank.h"

#include <stdio.h>

/* By bit of enum profcheck_expected. */
static const struct {
    const char *name;
    const char *title;
} kinds[] = {
    {"ir", "IR-level counters"},
    {"cs-ir", "context-sensitive IR-level counters"},
    {"front-end", "front-end counters"},
    {"coverage", "the front-end counters of coverage"},
    {"memprof", "a MemProf profile"},
    {"sample", "samples"},
    {"contextual", "a contextual profile"},
};

const char *expected_name(unsigned kind)
{
    for (size_t bit = 0; bit < COUNT_OF(kinds); bit++) {
        if (kind == 1U << bit) {
            return kinds[bit].name;
        }
    }
    return NULL;
}

static void report_other_kind(const struct checked *checked, struct context *context,
                              unsigned found)
{
    char expected[MESSAGE_SIZE / 2] = "";
    for (size_t bit = 0; bit < COUNT_OF(kinds); bit++) {
        const size_t length = strlen(expected);
        if (checked->settings.options.expect >> bit & 1) {
            snprintf(expected + length, sizeof expected - length, "%s%s", length > 0 ? " or " : "",
                     kinds[bit].title);
        }
    }
    if (found != 0) {
        report(context, RULE_EXPECT_KIND, 0, "the file holds %s; expected %s",
               kinds[__builtin_ctz(found)].title, expected);
        /* A profile without the label of IR-level counters counts as front-end. */
        if ((found & PROFCHECK_EXPECT_FRONT_END) &&
            (checked->settings.options.expect & (PROFCHECK_EXPECT_IR | PROFCHECK_EXPECT_CS_IR))) {
            replace_hint(context, RULE_EXPECT_KIND,
                         "Build with -fprofile-generate, not -fprofile-instr-generate. If it was "
                         "built so, its label is lost. " HINT_LOST_LABEL);
        }
    } else if (checked->container || checked->source->title) {
        report(context, RULE_EXPECT_KIND, 0, "the file is %s, not a profile; expected %s",
               checked->container ? checked->container->title : checked->source->title, expected);
    } else {
        report(context, RULE_EXPECT_KIND, 0, "the profile is empty; expected %s", expected);
    }
}

static unsigned kinds_of(const struct checked *checked)
{
    const struct facts *facts = &check_of(checked)->facts;
    if (checked->container || checked->source->title) {
        return 0;
    }
    if (checked->family->check.kinds) {
        return checked->family->check.kinds(facts);
    }
    return facts->is_empty ? 0 : checked->family->check.expected_as;
}

bool is_of_other_kind(const struct checked *checked)
{
    const uint64_t expected = checked->settings.options.expect;
    const unsigned found = expected != 0 && checked->family ? kinds_of(checked) : 0;
    return found != 0 && (found & expected) == 0;
}

/* A profile that matches without a binary, as that of a build script, needs no mapping. */
static bool lacks_mapping(const struct match *match)
{
    for (size_t i = 0; i < match->matched.count; i++) {
        if (match->matched.items[i].has_mapping) {
            return false;
        }
    }
    return match->matched.count > 0 || !match->comparison.matches;
}

static void check_use(const struct checked *checked, struct context *context, unsigned llvm)
{
    const char *reason = context->facts.of_no_use;
    if (!reason && checked->family->check.why_unusable) {
        reason = checked->family->check.why_unusable(context, checked->format, llvm);
    }
    if (reason) {
        report(context, RULE_EXPECT_UNUSABLE, 0,
               "the compiler of LLVM %u cannot use the profile, which %s", llvm, reason);
    }
}

void excuse_idle_shard(struct checked *checked)
{
    const bool is_shard = checked->settings.options.one_of_many && checked->format &&
                          strcmp(checked->format->name, RAW_FORMAT_NAME) == 0;
    checked->is_idle |=
        is_shard && !checked->match.lacks_records && withdraw_idleness(&checked->check.context);
}

/* Without a function, nothing gives a shard the label of its build. */
static bool fits_any_counters(const struct checked *checked)
{
    const uint64_t counters = PROFCHECK_EXPECT_IR | PROFCHECK_EXPECT_CS_IR |
                              PROFCHECK_EXPECT_FRONT_END | PROFCHECK_EXPECT_COVERAGE;
    return checked->is_idle && check_of(checked)->facts.is_empty &&
           (checked->settings.options.expect & counters);
}

void check_expectation(struct checked *checked)
{
    const struct profcheck_options *options = &checked->settings.options;
    struct context *context = &checked->check.context;
    excuse_idle_shard(checked);
    if (options->expect == 0 || !checked->family || !is_well_formed(checked) ||
        fits_any_counters(checked)) {
        return;
    }
    now_at_whole_file(context);
    const unsigned found = kinds_of(checked);
    const uint64_t met = found & options->expect;
    if (met == 0) {
        report_other_kind(checked, context, found);
    } else if (context->findings.verdict != PROFCHECK_VALID) {
        return;
    } else if (met == PROFCHECK_EXPECT_COVERAGE) {
        if (checked->was_matched && lacks_mapping(&checked->match)) {
            report(context, RULE_EXPECT_KIND, 0,
                   "the profile's binary has no coverage mapping; expected one built with "
                   "-fcoverage-mapping, and not stripped");
        }
    } else if (options->llvm != 0 && met != PROFCHECK_EXPECT_MEMPROF && !checked->is_idle) {
        check_use(checked, context, options->llvm);
    }
}
