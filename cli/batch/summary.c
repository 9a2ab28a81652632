#include "cli/batch/summary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static struct summary_row *row_named(struct summary_table *table, const char *name)
{
    for (size_t i = 0; i < table->count; i++) {
        if (strcmp(table->rows[i].name, name) == 0) {
            return &table->rows[i];
        }
    }
    table->count += table->count < MAX_SUMMARY_ROWS;
    struct summary_row *row = &table->rows[table->count - 1];
    snprintf(row->name, sizeof row->name, "%s", table->count < MAX_SUMMARY_ROWS ? name : "others");
    return row;
}

static void count_in(struct summary_table *table, const char *name, bool refused)
{
    struct summary_row *row = row_named(table, name);
    row->files++;
    row->refused += refused;
}

void summary_add(struct summary *summary, const struct judgement *judged)
{
    if (judged->is_passed_over) {
        summary->empty++;
        return;
    }
    const bool refused = judged->status != EXIT_ALL_VALID;
    summary->files++;
    summary->refused += refused;
    summary->broken_archives += judged->is_broken_archive;
    summary->valid_but_refused += refused && judged->verdict == PROFCHECK_VALID;
    summary->verdicts[judged->verdict]++;
    if (judged->cause) {
        count_in(&summary->causes, judged->cause, refused);
    }
    const char *format = judged->format.text;
    count_in(&summary->versions, *format != '\0' ? format : "no known format", refused);
}

void summary_free(struct summary *summary)
{
    free(summary->largest);
    profcheck_free(summary->run);
}

static int commonest_first(const void *left, const void *right)
{
    const struct summary_row *a = left;
    const struct summary_row *b = right;
    if (a->files != b->files) {
        return a->files > b->files ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

static void print_table(struct terminal terminal, const char *title, struct summary_table *table)
{
    if (table->count == 0) {
        return;
    }
    qsort(table->rows, table->count, sizeof *table->rows, commonest_first);
    fputc('\n', terminal.stream);
    print_styled(terminal, BOLD, "   files  refused  ", 0);
    print_styled(terminal, BOLD, title, 0);
    fputc('\n', terminal.stream);
    for (const struct summary_row *row = table->rows; row < table->rows + table->count; row++) {
        fprintf(terminal.stream, "%8" PRIu64 " %8" PRIu64 "  %s\n", row->files, row->refused,
                row->name);
    }
}

void print_tables(struct terminal terminal, struct summary *summary)
{
    print_table(terminal, "cause", &summary->causes);
    print_table(terminal, "version", &summary->versions);
    fputc('\n', terminal.stream);
}

void print_totals(struct terminal terminal, const struct summary *summary)
{
    print_tally(terminal, summary->verdicts, summary->valid_but_refused);
    if (summary->empty > 0) {
        fprintf(terminal.stream, "%" PRIu64 " empty, and passed over\n", summary->empty);
    }
    if (summary->largest) {
        fprintf(terminal.stream, "largest share: %.3g%% of the counts, from %s\n",
                summary->largest_percent, summary->largest);
    }
}

uint64_t refusals_allowed(const struct summary *summary, const struct allowance *allowance)
{
    const uint64_t files =
        summary->files - (allowance->excepts_one && summary->files > 0 && summary->empty == 0);
    return allowance->is_share ? files * allowance->amount / WHOLE_SHARE : allowance->amount;
}

void judge_summary(const struct summary *summary, const struct arguments *arguments,
                   struct standing standings[static BOUND_COUNT])
{
    const uint64_t allowed = refusals_allowed(summary, &arguments->allowance);
    const uint64_t accepted = summary->files - summary->refused;
    struct standing *refusals = &standings[0];
    struct standing *minimum = &standings[1];
    *refusals = (struct standing){summary->refused <= allowed, "--allow-refused", ""};
    *minimum = (struct standing){accepted >= arguments->min_files, "--min-files", ""};
    if (summary->broken_archives > 0) {
        refusals->is_met = false;
        snprintf(
            refusals->text, sizeof refusals->text,
            "%" PRIu64
            " %s not read to the end, so any number of files may be lost; no allowance covers that",
            summary->broken_archives,
            summary->broken_archives == 1 ? "archive was" : "archives were");
    } else if (arguments->allowance.given || (arguments->command == MERGE && !refusals->is_met)) {
        const bool has_remedy = arguments->as_llvm_profdata && !arguments->allowance.given &&
                                accepted > 0 && summary->verdicts[PROFCHECK_UNREADABLE] == 0;
        snprintf(refusals->text, sizeof refusals->text,
                 "%" PRIu64 " of %" PRIu64 " refused, %s the %" PRIu64 " allowed%s",
                 summary->refused, summary->files, refusals->is_met ? "within" : "more than",
                 allowed, has_remedy ? "; --failure-mode=all leaves out the refused files" : "");
    }
    if (!minimum->is_met) {
        snprintf(minimum->text, sizeof minimum->text,
                 "%" PRIu64 " accepted, fewer than the %" PRIu64 " that --min-files asks for",
                 accepted, arguments->min_files);
    }
}

/* The names are our own words and numbers, and need no escaping. */
static void print_table_as_json(FILE *stream, const char *key, struct summary_table *table)
{
    qsort(table->rows, table->count, sizeof *table->rows, commonest_first);
    fprintf(stream, ", \"%s\": [", key);
    for (const struct summary_row *row = table->rows; row < table->rows + table->count; row++) {
        fprintf(stream, "%s{\"name\": \"%s\", \"files\": %" PRIu64 ", \"refused\": %" PRIu64 "}",
                row > table->rows ? ", " : "", row->name, row->files, row->refused);
    }
    fputc(']', stream);
}

/* The text has no control characters. */
static void print_member(FILE *stream, const char *before, const char *key, const char *text)
{
    fprintf(stream, "%s\"%s\": \"", before, key);
    for (; *text != '\0'; text++) {
        fprintf(stream, strchr("\"\\", *text) ? "\\%c" : "%c", *text);
    }
    fputc('"', stream);
}

static void print_findings_as_json(FILE *stream, const profcheck_result *run)
{
    fputs(", \"findings\": [", stream);
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; run && (finding = profcheck_finding_at(run, i)) != NULL; i++) {
        print_member(stream, i > 0 ? ", {" : "{", "rule", finding->rule->id);
        print_member(stream, ", ", "severity",
                     finding->rule->verdict == PROFCHECK_VALID ? "warning" : "error");
        print_member(stream, ", ", "message", finding->message);
        if (strcmp(finding->readable_message, finding->message) != 0) {
            print_member(stream, ", ", "readable_message", finding->readable_message);
        }
        print_member(stream, ", ", "hint", finding->hint);
        fputc('}', stream);
    }
    fputc(']', stream);
}

void print_summary_as_json(FILE *stream, struct summary *summary, const struct arguments *arguments,
                           enum exit_status status)
{
    fprintf(stream,
            "{\"passed\": %s, \"exit_status\": %d, \"files\": %" PRIu64 ", \"accepted\": %" PRIu64
            ", \"refused\": %" PRIu64 ", \"allowed\": %" PRIu64 ", \"verdicts\": {",
            status == EXIT_ALL_VALID ? "true" : "false", (int)status, summary->files,
            summary->files - summary->refused, summary->refused,
            refusals_allowed(summary, &arguments->allowance));
    for (enum profcheck_verdict verdict = 0; verdict <= PROFCHECK_UNREADABLE; verdict++) {
        fprintf(stream, "%s\"%s\": %" PRIu64, verdict > 0 ? ", " : "",
                profcheck_verdict_name(verdict), summary->verdicts[verdict]);
    }
    fputc('}', stream);
    print_table_as_json(stream, "causes", &summary->causes);
    print_table_as_json(stream, "versions", &summary->versions);
    fprintf(stream, ", \"empty\": %" PRIu64, summary->empty);
    if (summary->largest) {
        print_member(stream, ", \"largest_share\": {", "path", summary->largest);
        fprintf(stream, ", \"percent\": %.6g}", summary->largest_percent);
    }
    print_findings_as_json(stream, summary->run);
    fputs("}\n", stream);
}
