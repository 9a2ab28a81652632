/* What the comparisons share. */
#include "validators/match/match.h"

#include "codecs/report/escape.h"

#include <stdio.h>

const struct binary_part *find_binary_part(const struct candidate *candidate, const char *format)
{
    for (size_t i = 0; i < candidate->binary->parts.count; i++) {
        if (strcmp(candidate->binary->parts.items[i].format, format) == 0) {
            return &candidate->binary->parts.items[i];
        }
    }
    return NULL;
}

struct binary_title title_of(const struct match *match, const struct candidate *candidate)
{
    struct binary_title title = {"the binary"};
    if (match->candidates.count > 1 && candidate->path) {
        snprintf(title.text, sizeof title.text, "the binary %s",
                 quote(bytes_of_string(candidate->path)).text);
    }
    return title;
}

void report_unusable(const struct match *match, const struct candidate *candidate,
                     const struct binary_part *part)
{
    report(match->context, RULE_BINARY_UNUSABLE, 0, "%s has the fault %s at offset %" PRIu64 ": %s",
           title_of(match, candidate).text, part->fault->rule->id, part->fault->offset,
           message_to_repeat(part->fault));
    /* The remedy is that of the binary's own fault. */
    replace_hint(match->context, RULE_BINARY_UNUSABLE, part->fault->rule->hint);
}

size_t stale_list_size(const struct match *match)
{
    enum { BY_DEFAULT = 5 };
    return match->options->top_stale != 0 ? match->options->top_stale : BY_DEFAULT;
}

void list_stale_function(struct match *match, struct bytes name,
                         struct profcheck_stale_function function)
{
    struct arena *arena = match->context->kept;
    char *text = match->stale_functions.count < stale_list_size(match)
                     ? arena_alloc(arena, NAME_ROOM, 1)
                     : NULL;
    if (!text) {
        return;
    }
    if (name.size > 0) {
        escape_text(text, NAME_ROOM, name);
    } else {
        snprintf(text, NAME_ROOM, "0x%016" PRIx64, function.guid);
    }
    function.name = text;
    (void)LIST_PUSH(arena, &match->stale_functions, function);
}

struct percent_text percent_text(double percent)
{
    enum { MOST_DECIMALS = 6 };
    int decimals = 1;
    for (double shown = 10 * (percent < 50 ? percent : 100 - percent);
         shown > 0 && shown < 0.5 && decimals < MOST_DECIMALS; decimals++) {
        shown *= 10;
    }
    struct percent_text text;
    snprintf(text.text, sizeof text.text, "%.*f%%", decimals, percent);
    return text;
}

enum rule report_staleness(const struct match *match, const char *unit, double loss,
                           const char *remark)
{
    const struct profcheck_share *functions = &match->comparison.functions;
    const enum rule rule = is_too_stale(match, loss) ? RULE_BINARY_TOO_STALE : RULE_BINARY_STALE;
    char allowance[64] = "";
    if (rule == RULE_BINARY_TOO_STALE) {
        snprintf(allowance, sizeof allowance, "; --max-stale allows %g%%",
                 match->options->max_stale_percent);
    }
    report(match->context, rule, 0,
           "of %" PRIu64 " functions, %" PRIu64 " %s stale and %" PRIu64
           " absent from the %s: %s of the functions, with %s of the %s%s%s",
           functions->total, functions->stale, functions->stale == 1 ? "is" : "are",
           functions->absent, match->candidates.count > 1 ? "binaries" : "binary",
           percent_text(percent_unusable(functions)).text,
           percent_text(percent_unusable(&match->comparison.samples)).text, unit, remark,
           allowance);
    return rule;
}

/* A profile with its binary's build id has nothing stale, so there the id is enough. */
static void expect_bound_applied(const struct match *match)
{
    const bool is_measured =
        match->comparison.compared != PROFCHECK_COMPARED_NOTHING && !match->is_partial;
    if (match->options->limit_stale && !is_measured &&
        match->context->findings.verdict == PROFCHECK_VALID) {
        report(
            match->context, RULE_BINARY_NOT_MEASURED, 0,
            "--max-stale cannot be applied, since %s of the profile's functions could be compared",
            match->is_partial ? "not all" : "none");
    }
}

/* NULL when memory ran out. */
static const char *keep_hex(struct arena *arena, struct bytes id)
{
    char *text = arena_alloc(arena, 2 * (uint64_t)id.size + 1, 1);
    for (size_t i = 0; text && i < id.size; i++) {
        snprintf(&text[2 * i], sizeof "ff", "%02x", byte_at(id, i));
    }
    return text;
}

void match_end(struct match *match)
{
    expect_bound_applied(match);
    struct arena *arena = match->context->kept;
    const struct provenance *provenance = &match->context->facts.provenance;
    for (size_t i = 0; i < provenance->build_ids.count; i++) {
        const char *id = keep_hex(arena, provenance->build_ids.items[i].value);
        (void)(id && LIST_PUSH(arena, &match->build_ids, id));
    }
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        const char *id = candidate->belongs ? keep_hex(arena, candidate->build_id) : NULL;
        const struct profcheck_matched_binary matched = {candidate->index, candidate->path, id,
                                                         candidate->has_mapping};
        (void)(id && LIST_PUSH(arena, &match->matched, matched));
    }
}
