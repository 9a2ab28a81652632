#include "cli/batch/reports.h"

#include "cli/report/github.h"
#include "cli/report/junit.h"

struct reports reports_begin(const struct run *run)
{
    const bool is_taken = uses_standard_output(&run->outputs) || run->arguments->as_llvm_profdata;
    return (struct reports){.arguments = run->arguments,
                            .terminal = terminal_on(is_taken ? stderr : stdout),
                            .test_cases = run->scratch.test_cases,
                            .digests = run->arguments->format == TEXT && is_batch(run->arguments) &&
                                       !run->arguments->verbose};
}

bool reports_add(struct reports *reports, const struct outcome *outcome)
{
    const bool is_tolerated = reports->tolerates && outcome->reports[AS_TOLERATED].size > 0;
    const struct text_in_memory *text = &outcome->reports[is_tolerated ? AS_TOLERATED : AS_JUDGED];
    if (text->size == 0) {
        return true;
    }
    if (reports->digests) {
        digest_add(&reports->digest, outcome);
        return true;
    }
    reports->count++;
    reports->failures += outcome->judged.status != EXIT_ALL_VALID && !is_tolerated;
    FILE *stream = reports->test_cases ? reports->test_cases : reports->terminal.stream;
    return fwrite(text->data, text->size, 1, stream) == 1;
}

static void report_failed_bound(struct reports *reports, const struct standing *standing)
{
    if (reports->test_cases) {
        reports->count++;
        reports->failures++;
        print_test_case(reports->test_cases, (struct test_case){.name = standing->option,
                                                                .end = TEST_FAILED,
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
                    const struct standing *standings)
{
    FILE *stream = reports->terminal.stream;
    const bool has_tables = reports->arguments->format == TEXT && !reports->arguments->quiet &&
                            summary->files + summary->empty > 1;
    const bool is_short = digest_is_short(
        &reports->digest, has_tables ? summary->causes.count + summary->versions.count : 0);
    reports->digests = false;
    if (is_short) {
        print_whole(stream, &reports->digest);
    }
    if (is_short && has_tables) {
        print_tables(reports->terminal, summary);
    }
    if (!is_short || has_tables) {
        print_totals(reports->terminal, summary);
    }
    for (const struct standing *standing = standings; standing < standings + BOUND_COUNT;
         standing++) {
        if (standing->text[0] != '\0' && has_tables) {
            fprintf(stream, "%s\n", standing->text);
        } else if (standing->text[0] != '\0' && !standing->is_met) {
            report_failed_bound(reports, standing);
        } else if (standing->text[0] != '\0' && summary->refused > 0 &&
                   reports->arguments->as_llvm_profdata) {
            fprintf(stderr, "profcheck: warning: %s\n", standing->text);
        }
    }
    if (!is_short) {
        print_causes(reports->terminal, &reports->digest);
    }
}

bool reports_end(struct reports *reports)
{
    FILE *stream = reports->terminal.stream;
    if (reports->test_cases) {
        if (reports->count == 0) {
            reports->count++;
            print_test_case(reports->test_cases, (struct test_case){.name = RUN_NAME});
        }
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
