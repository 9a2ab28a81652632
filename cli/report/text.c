#include "cli/report/text.h"

#include "cli/coverage/totals.h"
#include "cli/report/names.h"

#include <inttypes.h>
#include <string.h>

enum {
    VERDICT_WIDTH = 14,
    LABEL_WIDTH = 9,
    DETAIL_INDENT = 2 + LABEL_WIDTH,
    NAME_WIDTH = 18,
    SHOWN_PER_RULE = 3
};

static enum style style_of(enum profcheck_verdict verdict)
{
    if (verdict == PROFCHECK_VALID) {
        return GREEN;
    }
    return verdict >= PROFCHECK_INVALID ? RED : YELLOW;
}

struct format_text format_text(const profcheck_result *result)
{
    struct format_text format = {""};
    if (!profcheck_format(result)) {
        return format;
    }
    char version[sizeof " v4294967295"] = "";
    char memprof[sizeof " with MemProf" + sizeof version] = "";
    uint32_t number = 0;
    if (profcheck_format_version(result, &number)) {
        snprintf(version, sizeof version, " v%" PRIu32, number);
    }
    if (profcheck_memprof_version(result, &number)) {
        snprintf(memprof, sizeof memprof, " with MemProf v%" PRIu32, number);
    }
    snprintf(format.text, sizeof format.text, "%s%s%s", profcheck_format(result), version, memprof);
    return format;
}

/* Prints ranges such as ", LLVM 14-17" after `prefix`; nothing if no release reads the file. */
static void print_readers(FILE *stream, const char *prefix, const profcheck_result *result)
{
    for (unsigned first = PROFCHECK_OLDEST_LLVM; first <= PROFCHECK_NEWEST_LLVM; first++) {
        if (!profcheck_llvm_reads(result, first)) {
            continue;
        }
        unsigned last = first;
        while (profcheck_llvm_reads(result, last + 1)) {
            last++;
        }
        fprintf(stream, "%s%u", prefix, first);
        if (last > first) {
            fprintf(stream, "-%u", last);
        }
        prefix = ", ";
        first = last;
    }
}

static void print_headline(struct terminal terminal, struct report report)
{
    const profcheck_result *result = report.result;
    const enum profcheck_verdict verdict = profcheck_verdict(result);
    if (verdict == PROFCHECK_VALID && !report.accepted) {
        print_styled(terminal, RED, "refused", VERDICT_WIDTH);
    } else {
        print_styled(terminal, style_of(verdict), profcheck_verdict_name(verdict), VERDICT_WIDTH);
    }
    print_escaped(terminal.stream, report.path);
    if (profcheck_format(result)) {
        fprintf(terminal.stream, "  (%s", format_text(result).text);
        print_readers(terminal.stream, ", LLVM ", result);
        fputc(')', terminal.stream);
    }
    fputc('\n', terminal.stream);
}

static void print_label(struct terminal terminal, enum style style, const char *label)
{
    fputs("  ", terminal.stream);
    print_styled(terminal, style, label, LABEL_WIDTH);
}

static void print_finding(struct terminal terminal, const struct profcheck_finding *finding)
{
    FILE *stream = terminal.stream;
    const bool is_warning = finding->rule->verdict == PROFCHECK_VALID;
    print_label(terminal, is_warning ? YELLOW : RED, is_warning ? "warning" : "error");
    print_styled(terminal, BOLD, finding->rule->id, 0);

    const bool has_place = finding->offset != 0 || finding->where[0] != '\0';
    if (has_place && finding->line != 0) {
        fprintf(stream, " at line %" PRIu64, finding->line);
    } else if (has_place) {
        fprintf(stream, " at offset %" PRIu64, finding->offset);
    }
    if (finding->compressed) {
        fprintf(stream, " (inflated: %" PRIu64 ")", finding->inner_offset);
    }
    if (finding->where[0] != '\0') {
        fprintf(stream, ", in %s", finding->where);
    }
    fprintf(stream, "\n%*s", DETAIL_INDENT, "");
    print_wrapped(stream, DETAIL_INDENT, shown_message(finding));
}

bool is_cited_before(const profcheck_result *result, size_t index)
{
    const struct profcheck_rule *rule = profcheck_finding_at(result, index)->rule;
    while (index-- > 0) {
        if (profcheck_finding_at(result, index)->rule == rule) {
            return true;
        }
    }
    return false;
}

/* The findings of one rule, from the first of them, and then the rule's hint. */
static void print_group(struct terminal terminal, const profcheck_result *result, size_t first)
{
    const struct profcheck_rule *rule = profcheck_finding_at(result, first)->rule;
    const struct profcheck_finding *finding = NULL;
    size_t count = 0;
    for (size_t i = first; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (finding->rule == rule && count++ < SHOWN_PER_RULE) {
            print_finding(terminal, finding);
        }
    }
    if (count > SHOWN_PER_RULE) {
        fprintf(terminal.stream, "%*s... and %zu more like this; --format json lists them\n",
                DETAIL_INDENT, "", count - SHOWN_PER_RULE);
    }
    print_label(terminal, FAINT, "hint");
    print_wrapped(terminal.stream, DETAIL_INDENT, profcheck_finding_at(result, first)->hint);
}

static void print_agreement(FILE *stream, const struct profcheck_comparison *comparison,
                            const char *unit)
{
    const struct profcheck_share *functions = &comparison->functions;
    if (comparison->compared == PROFCHECK_COMPARED_NOTHING) {
        fputs("it has as many counters as the profile\n", stream);
    } else if (comparison->compared == PROFCHECK_COMPARED_BUILD_ID) {
        fputs("its build id is among the profile's\n", stream);
    } else if (functions->absent == 0) {
        fprintf(stream, "all %" PRIu64 " functions match; 0%% of the %s are stale\n",
                functions->total, unit);
    } else {
        fprintf(stream, "%" PRIu64 " functions match; %" PRIu64 " more are in no binary given\n",
                functions->total - functions->absent, functions->absent);
    }
}

static void print_dropped(FILE *stream, struct profcheck_dropped share, const char *what)
{
    fprintf(stream, "%" PRIu64 " of %" PRIu64 " %s (%.1f%%)\n", share.dropped, share.total, what,
            share.total > 0 ? 100 * (double)share.dropped / (double)share.total : 0);
}

static void print_symbolised(struct terminal terminal, const struct profcheck_symbolised *shares)
{
    print_label(terminal, FAINT, "dropped");
    print_dropped(terminal.stream, shares->addresses, "addresses, which do not symbolise");
    fprintf(terminal.stream, "%*s", DETAIL_INDENT, "");
    print_dropped(terminal.stream, shares->contexts, "allocation contexts, which have no other");
    fprintf(terminal.stream, "%*s", DETAIL_INDENT, "");
    print_dropped(terminal.stream, shares->bytes, "allocated bytes");
}

/* Findings say what does not match; this says what does, and names the functions. */
static void print_comparison(struct terminal terminal, const profcheck_result *result)
{
    const struct profcheck_comparison *comparison = profcheck_comparison(result);
    if (!comparison) {
        return;
    }
    const char *unit = strncmp(profcheck_format(result), "sample", 6) == 0 ? "samples" : "counts";
    const bool is_on_trust = comparison->compared == PROFCHECK_COMPARED_NOTHING &&
                             strcmp(profcheck_format(result), "memprof-raw") == 0;
    if (comparison->matches && !is_on_trust) {
        print_label(terminal, GREEN, "binary");
        print_agreement(terminal.stream, comparison, unit);
    }
    if (comparison->symbolised.contexts.total > 0) {
        print_symbolised(terminal, &comparison->symbolised);
    }
    const struct profcheck_stale_function *function = NULL;
    for (size_t i = 0; (function = profcheck_stale_function_at(result, i)) != NULL; i++) {
        print_label(terminal, YELLOW, function->absent ? "absent" : "stale");
        print_name(terminal.stream, function->name);
        fprintf(terminal.stream, " (%" PRIu64 " %s)\n", function->samples, unit);
    }
}

/* Explains llvm-cov's warning, which is mostly harmless. */
static void print_llvm_cov(struct terminal terminal, const struct profcheck_llvm_cov *counts)
{
    if (!counts || counts->mismatched == 0) {
        return;
    }
    char part[32] = "All";
    char text[256];
    if (counts->harmless < counts->mismatched) {
        snprintf(part, sizeof part, "%" PRIu64 " of them", counts->harmless);
    }
    snprintf(text, sizeof text,
             "will warn \"%" PRIu64 " functions have mismatched data\". %s are placeholders of "
             "unused inline functions that another binary has%s.",
             counts->mismatched, part,
             counts->harmless == counts->mismatched && counts->dropped == 0 ? ", so nothing is lost"
                                                                            : "");
    if (counts->harmless == 0) {
        *strchr(text, '.') = '\0';
    }
    print_label(terminal, FAINT, "llvm-cov");
    print_wrapped(terminal.stream, DETAIL_INDENT, text);
}

void print_report(struct terminal terminal, struct report report)
{
    const profcheck_result *result = report.result;
    print_headline(terminal, report);
    for (size_t i = 0; profcheck_finding_at(result, i) != NULL; i++) {
        if (!is_cited_before(result, i)) {
            print_group(terminal, result, i);
        }
    }
    if (profcheck_findings_omitted(result) > 0) {
        fprintf(terminal.stream, "%*s%" PRIu64 " further findings are not listed\n", DETAIL_INDENT,
                "", profcheck_findings_omitted(result));
    }
    print_comparison(terminal, result);
    print_llvm_cov(terminal, profcheck_llvm_cov(result));
    if (profcheck_coverage_totals(result)) {
        print_label(terminal, GREEN, "covered");
        print_coverage_totals(terminal.stream, profcheck_coverage_totals(result));
    }
}

static void print_section(FILE *stream, const struct profcheck_section *section)
{
    fprintf(stream, "  %-*s%12" PRIu64 "%12" PRIu64, NAME_WIDTH, section->name, section->offset,
            section->size);
    if (section->flags) {
        fprintf(stream, "%12" PRIu64 "%6" PRIu64, section->plain_size, section->type);
        for (const char *const *flag = section->flags; *flag; flag++) {
            fprintf(stream, "%s%s", flag == section->flags ? "  " : ", ", *flag);
        }
    }
    fputc('\n', stream);
}

static void print_sections(struct terminal terminal, const profcheck_result *result)
{
    const struct profcheck_section *section = NULL;
    bool has_table = false;
    for (size_t i = 0; (section = profcheck_section_at(result, i)) != NULL; i++) {
        has_table |= section->flags != NULL;
    }
    for (size_t i = 0; (section = profcheck_section_at(result, i)) != NULL; i++) {
        if (i == 0) {
            fputs("\n  ", terminal.stream);
            print_styled(terminal, BOLD, "section", NAME_WIDTH);
            print_styled(terminal, BOLD, "      offset        size", 0);
            print_styled(terminal, BOLD, has_table ? "  plain size  type  flags" : "", 0);
            fputc('\n', terminal.stream);
        }
        print_section(terminal.stream, section);
    }
}

void print_info(struct terminal terminal, struct report report)
{
    const profcheck_result *result = report.result;
    FILE *stream = terminal.stream;
    print_report(terminal, report);
    const char *trait = NULL;
    for (size_t i = 0; (trait = profcheck_trait_at(result, i)) != NULL; i++) {
        fprintf(stream, "%s%s%s", i == 0 ? "\n  " : ", ", trait,
                profcheck_trait_at(result, i + 1) ? "" : "\n");
    }
    const struct profcheck_total *total = NULL;
    for (size_t i = 0; (total = profcheck_total_at(result, i)) != NULL; i++) {
        fprintf(stream, "%s  %-*s%12" PRIu64 "\n", i == 0 ? "\n" : "", NAME_WIDTH, total->name,
                total->value);
    }
    for (size_t i = 0; profcheck_build_id_at(result, i) != NULL; i++) {
        fprintf(stream, "%s  %-*s%s\n", i == 0 ? "\n" : "", NAME_WIDTH, "build id",
                profcheck_build_id_at(result, i));
    }
    print_sections(terminal, result);
}

void print_tally(struct terminal terminal, const uint64_t counts[static PROFCHECK_UNREADABLE + 1],
                 uint64_t valid_but_refused)
{
    const char *separator = "";
    for (enum profcheck_verdict verdict = 0; verdict <= PROFCHECK_UNREADABLE; verdict++) {
        if (counts[verdict] > 0) {
            fprintf(terminal.stream, "%s%" PRIu64 " ", separator, counts[verdict]);
            print_styled(terminal, style_of(verdict), profcheck_verdict_name(verdict), 0);
            separator = ", ";
        }
        if (verdict == PROFCHECK_VALID && valid_but_refused > 0) {
            fprintf(terminal.stream, " (%" PRIu64 " of them ", valid_but_refused);
            print_styled(terminal, RED, "refused", 0);
            fputs(" all the same)", terminal.stream);
        }
    }
    fputc('\n', terminal.stream);
}

static const char *outcome_of(const struct profcheck_rule *rule)
{
    return rule->verdict == PROFCHECK_VALID ? "warning" : profcheck_verdict_name(rule->verdict);
}

void print_rule(struct terminal terminal, const struct profcheck_rule *rule)
{
    print_styled(terminal, BOLD, rule->id, 0);
    fprintf(terminal.stream, " (%s%s)\n",
            rule->verdict == PROFCHECK_VALID ? "" : "error: ", outcome_of(rule));
    print_label(terminal, FAINT, "means");
    print_wrapped(terminal.stream, DETAIL_INDENT, rule->summary);
    print_label(terminal, FAINT, "hint");
    print_wrapped(terminal.stream, DETAIL_INDENT, rule->hint);
}

void print_catalogue(struct terminal terminal)
{
    const struct profcheck_rule *rule = NULL;
    int width = 0;
    for (size_t i = 0; (rule = profcheck_rule_at(i)) != NULL; i++) {
        const int needed = (int)strlen(rule->id) + 2;
        width = needed > width ? needed : width;
    }
    /* One line for each rule, so that grep finds it whole. */
    for (size_t i = 0; (rule = profcheck_rule_at(i)) != NULL; i++) {
        print_styled(terminal, BOLD, rule->id, width);
        fprintf(terminal.stream, "%-*s%s\n", VERDICT_WIDTH, outcome_of(rule), rule->summary);
    }
}
