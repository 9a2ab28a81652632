/* The convert command. */
#include "cli/convert.h"

#include "cli/io/input.h"
#include "cli/io/output.h"
#include "cli/report/report.h"
#include "cli/report/terminal.h"

#include <string.h>

static enum exit_status deliver(const char *path, struct profcheck_output output)
{
    if (strcmp(path, "-") == 0) {
        put_output(stdout, output);
        return EXIT_ALL_VALID;
    }
    const int error = replace_file(path, output);
    if (error != 0) {
        complain_of_error("cannot write", path, error);
    }
    return error != 0 ? EXIT_TROUBLE : EXIT_ALL_VALID;
}

static bool produce(const struct arguments *arguments, profcheck_result *result,
                    struct profcheck_output *output)
{
    const struct profcheck_comparison *comparison = result ? profcheck_comparison(result) : NULL;
    if (comparison && !comparison->matches && profcheck_verdict(result) != PROFCHECK_VALID) {
        return false;
    }
    return result && profcheck_convert(result, &arguments->target, output) &&
           !(arguments->strict && profcheck_finding_at(result, 0));
}

enum exit_status run_convert(struct arguments *arguments)
{
    const char *path = arguments->operands[0];
    /* Here --llvm speaks of the output. */
    arguments->target.llvm = arguments->options.llvm;
    arguments->options.llvm = 0;
    arguments->target.from_binaries = true;

    struct checked_file file = check_path(path, &arguments->options);
    reopen_if_dump(path, &arguments->options, &file);
    struct profcheck_output output;
    const bool produced = produce(arguments, file.result, &output);
    file.result = unless_out_of_memory(file.result);
    const enum exit_status status =
        produced ? deliver(arguments->output_path, output) : status_of(arguments, file.result);

    const bool for_scripts = arguments->format != TEXT;
    const bool stdout_is_free = !is_standard_output(arguments->output_path);
    if (for_scripts || !file.result || profcheck_finding_at(file.result, 0)) {
        put_report(arguments, arguments->format, for_scripts && stdout_is_free ? stdout : stderr,
                   path, file.result);
    }
    checked_file_free(&file);
    return status;
}
