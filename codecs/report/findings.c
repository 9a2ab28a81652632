#include "codecs/report/findings.h"

#include "codecs/report/context.h"

#include <stdarg.h>
#include <stdio.h>

/* More of one warning would tell nothing new, and crowd out errors. */
enum { MAX_LISTED_PER_WARNING = 5 };

enum { MOST_NAMES_IN_MESSAGE = 3 };

static void format_path(char text[static WHERE_SIZE], const struct path *path)
{
    text[0] = '\0';
    for (size_t level = 0; level < path->depth; level++) {
        size_t length = strlen(text);
        snprintf(text + length, WHERE_SIZE - length, "%s%s", level > 0 ? "/" : "",
                 path->steps[level].label);
        length = strlen(text);
        if (path->steps[level].index != NOT_AN_ITEM) {
            snprintf(text + length, WHERE_SIZE - length, "[%" PRIu64 "]", path->steps[level].index);
        }
    }
}

/* Counts on from the previous finding, so that a file is not scanned once for each. */
static uint64_t line_at(const struct context *context, uint64_t offset)
{
    const struct findings *findings = &context->findings;
    uint64_t start = 0;
    uint64_t line = 1;
    if (findings->listed.count > 0) {
        const struct stored_finding *last = findings->listed.items[findings->listed.count - 1];
        if (last->finding.offset <= offset) {
            start = last->finding.offset;
            line = last->finding.line;
        }
    }
    struct reader text = reader_slice(file_reader(context), start, offset - start, 1);
    for (bool found = true; found; line += found) {
        read_until(&text, '\n', &found);
    }
    return line;
}

static void locate(const struct context *context, struct profcheck_finding *finding,
                   uint64_t offset)
{
    const struct findings *findings = &context->findings;
    finding->offset = offset;
    for (size_t i = findings->inflated.count; i > 0 && !finding->compressed; i--) {
        const struct inflated_range *range = &findings->inflated.items[i - 1];
        if (offset >= range->start) {
            finding->compressed = true;
            finding->offset = range->file_offset;
            finding->inner_offset = offset - range->start;
        }
    }
    if (context->format.is_text) {
        finding->line = line_at(context, offset);
    }
}

static void fill(struct stored_finding *stored, enum rule rule, const char *marked_message)
{
    stored->finding.rule = &rule_catalogue[rule];
    stored->finding.where = stored->where;
    stored->finding.message = stored->message;
    stored->finding.readable_message = stored->message;
    stored->finding.hint = rule_catalogue[rule].hint;
    stored->marked_message = stored->message;
    spell_out_names(stored->message, sizeof stored->message, marked_message, NULL);
}

/* Gives a message that names functions its readable form. False without memory. */
static bool add_readable_message(struct context *context, struct stored_finding *stored,
                                 const char *marked)
{
    char *readable = arena_alloc(context->kept, MESSAGE_SIZE, 1);
    stored->marked_message = arena_copy(context->kept, marked, strlen(marked) + 1, 1);
    stored->finding.readable_message = readable;
    if (!readable || !stored->marked_message) {
        return false;
    }
    spell_out_names(readable, MESSAGE_SIZE, marked, context->findings.policy.demangle);
    return true;
}

/* The finding that decides the verdict is always listed, if need be in place of another. */
static bool make_room(struct findings *findings, enum rule rule)
{
    const enum profcheck_verdict verdict = rule_catalogue[rule].verdict;
    if (verdict == PROFCHECK_VALID) {
        if (findings->warnings_listed[rule] == MAX_LISTED_PER_WARNING) {
            findings->omitted++;
            return false;
        }
        findings->warnings_listed[rule]++;
    }
    if (findings->listed.count < findings->policy.max_listed) {
        return true;
    }
    findings->omitted++;
    if (verdict <= findings->verdict) {
        return false;
    }
    findings->listed.count--;
    return true;
}

static void worsen(struct findings *findings, enum rule rule)
{
    if (rule_catalogue[rule].verdict > findings->verdict) {
        findings->verdict = rule_catalogue[rule].verdict;
    }
}

void report_range(struct context *context, enum rule rule, struct suspects suspects,
                  const char *format, ...)
{
    struct findings *findings = &context->findings;
    if (context->budget->exhausted || is_ignored(context, rule)) {
        return;
    }
    if (findings->policy.stops_at_error && rule_catalogue[rule].verdict > PROFCHECK_INCOMPATIBLE) {
        context->budget->exhausted = true;
    }
    if (findings->policy.max_listed == 0 || context->budget->exhausted) {
        worsen(findings, rule);
        return;
    }
    if (!make_room(findings, rule)) {
        return;
    }
    struct stored_finding *stored = arena_alloc(context->kept, 1, sizeof *stored);
    if (!stored) {
        return;
    }

    char message[MESSAGE_SIZE + MOST_NAMES_IN_MESSAGE * NAME_ROOM];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (context->path.function && context->path.function->size > 0) {
        const size_t length = strlen(message);
        snprintf(message + length, sizeof message - length, ", in function %s",
                 mark_name(*context->path.function).text);
    }
    fill(stored, rule, message);
    if (has_marked_name(message) && !add_readable_message(context, stored, message)) {
        return;
    }
    format_path(stored->where, &context->path);
    locate(context, &stored->finding, suspects.offset);

    if (LIST_PUSH(context->kept, &findings->listed, stored)) {
        if (rule_catalogue[rule].verdict == PROFCHECK_INVALID && findings->first_error_reach == 0) {
            findings->first_error_reach =
                suspects.end != ONLY_THIS_FIELD ? suspects.end : stored->finding.offset + 1;
        }
        worsen(findings, rule);
    }
}

void report_ending(struct context *context, enum rule rule, const char *format, ...)
{
    struct findings *findings = &context->findings;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fill(&findings->ending, rule, message);
    worsen(findings, rule);
}

void replace_hint(struct context *context, enum rule rule, const char *hint)
{
    const struct findings *findings = &context->findings;
    struct stored_finding *last =
        findings->listed.count > 0 ? findings->listed.items[findings->listed.count - 1] : NULL;
    if (last && cites_rule(&last->finding, rule)) {
        last->finding.hint = hint;
    }
}

void findings_withdraw(struct findings *findings)
{
    *findings = (struct findings){.policy = findings->policy};
}

void adopt_findings(struct context *context, const struct findings *other)
{
    struct findings *findings = &context->findings;
    findings->omitted += other->omitted;
    for (size_t i = 0; i < other->listed.count; i++) {
        struct stored_finding *stored = other->listed.items[i];
        const enum rule rule = (enum rule)(stored->finding.rule - rule_catalogue);
        if (make_room(findings, rule) && LIST_PUSH(context->kept, &findings->listed, stored)) {
            worsen(findings, rule);
        }
    }
}

const struct profcheck_finding *first_error(const struct findings *findings)
{
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; findings->verdict != PROFCHECK_VALID && (finding = finding_at(findings, i));
         i++) {
        if (finding->rule->verdict == findings->verdict) {
            break;
        }
    }
    return finding;
}

const struct profcheck_finding *finding_at(const struct findings *findings, size_t index)
{
    if (index < findings->listed.count) {
        return &findings->listed.items[index]->finding;
    }
    const bool is_ending = index == findings->listed.count && findings->ending.finding.rule;
    return is_ending ? &findings->ending.finding : NULL;
}

uint64_t place_inflated(struct context *context, uint64_t file_offset, uint64_t size)
{
    /* A spare offset after the file and after each range lets a finding point at its end. */
    struct findings *findings = &context->findings;
    const struct inflated_range range = {context->input->size + 1 + findings->inflated_size,
                                         file_offset};
    if (findings->policy.max_listed > 0 && LIST_PUSH(context->kept, &findings->inflated, range)) {
        findings->inflated_size += size + 1;
    }
    return range.start;
}

const char *message_to_repeat(const struct profcheck_finding *finding)
{
    return ((const struct stored_finding *)finding)->marked_message;
}

void repeat_finding(struct context *context, const struct profcheck_finding *finding)
{
    report(context, (enum rule)(finding->rule - rule_catalogue), 0, "%s",
           message_to_repeat(finding));
}

void repeat_findings(struct context *context, const struct findings *other)
{
    for (size_t i = 0; finding_at(other, i) != NULL; i++) {
        repeat_finding(context, finding_at(other, i));
    }
}
