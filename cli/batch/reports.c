#include "cli/batch/reports.h"

#include "cli/report/github.h"
#include "cli/report/junit.h"

struct reports reports_begin(const struct run *run)
{
    return (struct reports){.arguments = run->arguments,
                            .terminal =
                                terminal_on(uses_standard_output(&run->outputs) ? stderr : stdout),
                            .test_cases = run->scratch.test_cases};
}

bool reports_add(struct reports *reports, const struct outcome *outcome)
{
    if (outcome->report_size == 0) {
        return true;
    }
    reports->count++;
    reports->failures += outcome->status != EXIT_ALL_VALID;
    FILE *stream = reports->test_cases ? reports->test_cases : reports->terminal.stream;
    return fwrite(outcome->report, outcome->report_size, 1, stream) == 1;
}

static void report_failed_bound(struct reports *reports, const struct standing *standing)
{
    if (reports->test_cases) {
        reports->count++;
        reports->failures++;
        print_test_case(reports->test_cases, (struct test_case){.name = standing->option,
                                                                .has_failed = true,
                                                                .type = "batch",
                                                                .message = standing->text});
    }
    if (reports->arguments->format == GITHUB) {
        print_run_error(reports->terminal.stream, standing->text);
    } else {
        fflush(reports->terminal.stream);
        complain(standing->text, NULL);
    }
}

void reports_sum_up(struct reports *reports, struct summary *summary,
                    const struct standing *standings, const struct binaries *binaries)
{
    FILE *stream = reports->terminal.stream;
    const bool is_talkative = reports->arguments->format == TEXT && !reports->arguments->quiet;
    const bool has_tables = is_talkative && summary->files > 1;
    if (has_tables) {
        print_summary(reports->terminal, summary);
    }
    for (const struct standing *standing = standings; standing < standings + BOUND_COUNT;
         standing++) {
        if (standing->text[0] != '\0' && has_tables) {
            fprintf(stream, "%s\n", standing->text);
        } else if (standing->text[0] != '\0' && !standing->is_met) {
            report_failed_bound(reports, standing);
        }
    }
    print_binaries_without_profile(is_talkative ? stream : stderr,
                                   is_talkative ? "" : "profcheck: ", binaries);
}

bool reports_end(struct reports *reports)
{
    FILE *stream = reports->terminal.stream;
    if (reports->test_cases) {
        if (fseek(reports->test_cases, 0, SEEK_SET) != 0) {
            return false;
        }
        begin_test_suite(stream, reports->count, reports->failures);
        for (int byte = 0; (byte = getc(reports->test_cases)) != EOF;) {
            putc(byte, stream);
        }
        end_test_suite(stream);
    }
    return fflush(stream) == 0 && !(reports->test_cases && ferror(reports->test_cases));
}
