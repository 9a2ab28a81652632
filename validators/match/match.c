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
           part->fault->message);
    /* The remedy is that of the binary's own fault. */
    replace_hint(match->context, RULE_BINARY_UNUSABLE, part->fault->rule->hint);
}

void list_stale_function(struct match *match, struct bytes name,
                         struct profcheck_stale_function function)
{
    enum { NAME_ROOM = 1024 };
    struct arena *arena = match->context->kept;
    char *text =
        match->stale_functions.count < MAX_STALE_LISTED ? arena_alloc(arena, NAME_ROOM, 1) : NULL;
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

/* So many that a share above 0 does not show as 0. */
static int decimals_for(double percent)
{
    enum { MOST = 6 };
    int decimals = 1;
    for (double shown = 10 * percent; shown > 0 && shown < 0.5 && decimals < MOST; decimals++) {
        shown *= 10;
    }
    return decimals;
}

void report_staleness(const struct match *match, double percent, const char *unit)
{
    const struct profcheck_share *functions = &match->comparison.functions;
    const bool too_stale = is_too_stale(match, percent);
    char allowance[64] = "";
    if (too_stale) {
        snprintf(allowance, sizeof allowance, "; --max-stale allows %g%%",
                 match->max_stale_percent);
    }
    report(match->context, too_stale ? RULE_BINARY_TOO_STALE : RULE_BINARY_STALE, 0,
           "of %" PRIu64 " functions, %" PRIu64 " %s stale and %" PRIu64
           " absent from the %s: %.*f%% of the functions, with %.*f%% of the %s%s",
           functions->total, functions->stale, functions->stale == 1 ? "is" : "are",
           functions->absent, match->candidates.count > 1 ? "binaries" : "binary",
           decimals_for(percent_unusable(functions)), percent_unusable(functions),
           decimals_for(percent), percent, unit, allowance);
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
