#include "cli/convert.h"

#include "cli/io/input.h"
#include "cli/io/writing.h"
#include "cli/report/report.h"

#include <string.h>

/* A conversion can mend what some release does not read, but not this. */
static bool is_wrong_file(const profcheck_result *result)
{
    const struct profcheck_comparison *comparison = profcheck_comparison(result);
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (strcmp(finding->rule->id, "expect.kind") == 0) {
            return true;
        }
    }
    return comparison && !comparison->matches && profcheck_verdict(result) != PROFCHECK_VALID;
}

enum exit_status write_converted_file(const struct arguments *arguments,
                                      const struct outputs *outputs, profcheck_result **result)
{
    struct profcheck_output output;
    if (*result && !is_wrong_file(*result) &&
        (arguments->writes_lcov ? profcheck_lcov(*result, &arguments->lcov, &output)
                                : profcheck_convert(*result, &arguments->target, &output)) &&
        !fails_strictness(arguments, *result)) {
        return write_output(&outputs->of[CONVERTED_FILE], output) ? EXIT_ALL_VALID : EXIT_TROUBLE;
    }
    *result = unless_out_of_memory(*result);
    return status_of(arguments, *result) == EXIT_TROUBLE ? EXIT_TROUBLE : EXIT_REFUSED;
}

static bool is_worth_a_report(const profcheck_result *result)
{
    const struct profcheck_comparison *comparison = profcheck_comparison(result);
    return profcheck_finding_at(result, 0) ||
           (comparison && comparison->symbolised.addresses.dropped > 0);
}

enum exit_status run_convert(const struct arguments *arguments, const struct outputs *outputs)
{
    const char *path = arguments->operands[0].path;
    if (arguments->min_files > 1) {
        complain("convert takes one file, which is fewer than --min-files asks for", NULL);
        return EXIT_REFUSED;
    }
    struct checked_file file = check_path(path, &arguments->options);
    reopen_if_dump(path, &arguments->options, &file);
    const enum exit_status status = write_converted_file(arguments, outputs, &file.result);

    const bool for_scripts = arguments->format != TEXT;
    const bool stdout_is_free = !uses_standard_output(outputs);
    if (for_scripts || !file.result || is_worth_a_report(file.result)) {
        put_report(arguments, arguments->format, for_scripts && stdout_is_free ? stdout : stderr,
                   (struct report){
                       .path = path, .result = file.result, .accepted = status == EXIT_ALL_VALID});
    }
    checked_file_free(&file);
    return status;
}
