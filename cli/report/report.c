#include "cli/report/report.h"

#include "cli/report/text.h"

#include <errno.h>

enum exit_status status_of(const struct arguments *arguments, const profcheck_result *result)
{
    if (!result || profcheck_verdict(result) == PROFCHECK_UNREADABLE) {
        return EXIT_TROUBLE;
    }
    const bool refused = profcheck_verdict(result) != PROFCHECK_VALID ||
                         (arguments->strict && profcheck_finding_at(result, 0));
    return refused ? EXIT_REFUSED : EXIT_ALL_VALID;
}

void put_output(FILE *stream, struct profcheck_output output)
{
    fwrite(output.data, 1, output.size, stream);
}

bool write_report(const struct arguments *arguments, enum output_format format,
                  struct terminal terminal, const char *path, profcheck_result *result)
{
    struct profcheck_output output;
    if (result && format == TEXT) {
        (arguments->command == INFO ? print_info : print_report)(terminal, path, result);
    } else if (result && profcheck_report(result, path, encoding_of(format), &output)) {
        put_output(terminal.stream, output);
    } else {
        complain_of_error("cannot report on", path, ENOMEM);
        return false;
    }
    return true;
}

bool put_report(const struct arguments *arguments, enum output_format format, FILE *stream,
                const char *path, profcheck_result *result)
{
    return write_report(arguments, format, terminal_on(stream), path, result);
}
