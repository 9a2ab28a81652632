#include "cli/report/github.h"

#include "cli/report/names.h"
#include "cli/report/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The text has no control characters, so it cannot start a command of its own. */
static void print_encoded(FILE *stream, const char *text, const char *reserved)
{
    for (; *text != '\0'; text++) {
        fprintf(stream, strchr(reserved, *text) ? "%%%02X" : "%c", *text);
    }
}

static void print_message(FILE *stream, const char *text)
{
    print_encoded(stream, text, "%");
}

/* The message repeats the path, since a log does not show the properties. */
static void begin_annotation(FILE *stream, const char *level, const char *path, uint64_t line,
                             const char *title)
{
    char *shown = escaped(path);
    fprintf(stream, "::%s file=", level);
    print_encoded(stream, shown, "%:,");
    if (line != 0) {
        fprintf(stream, ",line=%" PRIu64, line);
    }
    fprintf(stream, ",title=%s::", title);
    print_message(stream, shown);
    fputs(": ", stream);
    free(shown);
}

static void print_annotation(FILE *stream, struct report report,
                             const struct profcheck_finding *finding)
{
    /* Only what has refused the file is an error, which with --strict is a warning. */
    const bool refuses = finding->rule->verdict != PROFCHECK_VALID ||
                         profcheck_verdict(report.result) == PROFCHECK_VALID;
    const char *level = refuses && !report.accepted && !report.is_tolerated ? "error" : "warning";
    if (report.is_of_run) {
        fprintf(stream, "::%s title=%s::", level, finding->rule->id);
    } else {
        begin_annotation(stream, level, report.path, finding->line, finding->rule->id);
    }
    print_message(stream, shown_message(finding));
    if (finding->line == 0 && finding->offset != 0) {
        fprintf(stream, " (at offset %" PRIu64 ")", finding->offset);
    }
    fputs("%0A", stream);
    print_message(stream, finding->hint);
    fputc('\n', stream);
}

void print_annotations(FILE *stream, struct report report)
{
    for (size_t i = 0; profcheck_finding_at(report.result, i) != NULL; i++) {
        if (!is_cited_before(report.result, i)) {
            print_annotation(stream, report, profcheck_finding_at(report.result, i));
        }
    }
    if (report.diff) {
        begin_annotation(stream, "notice", report.path, 0, "diff");
        fprintf(stream, "overlap %.3f%%25; total count from %" PRIu64 " to %" PRIu64 "\n",
                (double)report.diff->overlap_per_million / 1e4, report.diff->before.total_count,
                report.diff->after.total_count);
    }
}

void print_run_error(FILE *stream, const char *message)
{
    fputs("::error title=profcheck::", stream);
    print_message(stream, message);
    fputc('\n', stream);
}
