#include "cli/report/report.h"

#include "cli/report/functions.h"
#include "cli/report/github.h"
#include "cli/report/junit.h"
#include "cli/report/names.h"
#include "cli/report/text.h"

#include <errno.h>
#include <stdlib.h>

bool fails_strictness(const struct arguments *arguments, const profcheck_result *result)
{
    return arguments->strict && profcheck_finding_at(result, 0);
}

enum exit_status status_of(const struct arguments *arguments, const profcheck_result *result)
{
    if (!result || profcheck_verdict(result) == PROFCHECK_UNREADABLE) {
        return EXIT_TROUBLE;
    }
    const bool refused =
        profcheck_verdict(result) != PROFCHECK_VALID || fails_strictness(arguments, result);
    return refused ? EXIT_REFUSED : EXIT_ALL_VALID;
}

const struct profcheck_finding *cause_of(const profcheck_result *result)
{
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (finding->rule->verdict == profcheck_verdict(result)) {
            break;
        }
    }
    return finding;
}

void put_output(FILE *stream, struct profcheck_output output)
{
    fwrite(output.data, 1, output.size, stream);
}

static void write_text(const struct arguments *arguments, struct terminal terminal,
                       struct report report)
{
    (arguments->command == INFO ? print_info : print_report)(terminal, report);
    if (arguments->command == INFO) {
        print_functions(terminal, report.result, arguments->top, arguments->function);
    }
    if (report.diff) {
        print_diff(terminal, report.old_path, report.diff);
    }
}

static void write_test_case(const struct arguments *arguments, FILE *stream, struct report report)
{
    struct text_in_memory text;
    write_text(arguments, (struct terminal){.stream = begin_text(&text)}, report);
    end_text(&text);
    const struct profcheck_finding *cause = cause_of(report.result);
    print_test_case(
        stream,
        (struct test_case){
            .name = report.path,
            .end =
                report.accepted ? TEST_PASSED : (report.is_tolerated ? TEST_SKIPPED : TEST_FAILED),
            .type = cause ? cause->rule->id : "refused",
            .message = cause ? shown_message(cause) : "",
            .details = cause || report.diff || arguments->command == INFO ? text.data : NULL});
    free(text.data);
}

static bool write_data(const struct arguments *arguments, enum output_format format, FILE *stream,
                       struct report report)
{
    struct profcheck_report_options options = PROFCHECK_REPORT_OPTIONS_INIT;
    options.path = report.path;
    options.accepted = report.accepted ? PROFCHECK_YES : PROFCHECK_NO;
    options.old_path = report.old_path;
    options.top = arguments->command == INFO ? arguments->top : 0;
    options.function = arguments->function;
    struct profcheck_output output;
    const bool written =
        profcheck_report_with(report.result, &options, encoding_of(format), &output);
    if (written) {
        put_output(stream, output);
    }
    return written;
}

bool write_report(const struct arguments *arguments, enum output_format format,
                  struct terminal terminal, struct report report)
{
    if (report.result && format == TEXT) {
        write_text(arguments, terminal, report);
    } else if (report.result && format == GITHUB) {
        print_annotations(terminal.stream, report);
    } else if (report.result && format == JUNIT) {
        write_test_case(arguments, terminal.stream, report);
    } else if (!report.result || !write_data(arguments, format, terminal.stream, report)) {
        complain_of_error("cannot report on", report.path, ENOMEM);
        return false;
    }
    return true;
}

bool put_report(const struct arguments *arguments, enum output_format format, FILE *stream,
                struct report report)
{
    if (format == JUNIT) {
        begin_test_suite(stream, 1, !report.accepted);
    }
    const bool written = write_report(arguments, format, terminal_on(stream), report);
    if (format == JUNIT) {
        end_test_suite(stream);
    }
    return written;
}
