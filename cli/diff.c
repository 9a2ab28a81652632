#include "cli/diff.h"

#include "cli/io/input.h"
#include "cli/report/report.h"

static struct checked_file open_profile(const char *path, const struct profcheck_options *options)
{
    struct checked_file file = check_path(path, options);
    reopen_if_dump(path, options, &file);
    return file;
}

static bool is_at_fault(profcheck_result *result)
{
    return !result ||
           (!profcheck_functions_of(result) && profcheck_verdict(result) != PROFCHECK_VALID);
}

/* The old profile is only the yardstick: it must be well formed, and the options judge the new one.
 */
enum exit_status run_diff(const struct arguments *arguments)
{
    const char *old_path = arguments->operands[0].path;
    const char *new_path = arguments->operands[1].path;
    struct checked_file before = open_profile(old_path, &arguments->options);
    struct checked_file after = open_profile(new_path, &arguments->options);
    const struct profcheck_diff *diff =
        before.result && after.result
            ? profcheck_diff(before.result, after.result, &arguments->diff)
            : NULL;
    struct report report = {.path = new_path, .old_path = old_path, .diff = diff};
    if (!diff) {
        before.result = unless_out_of_memory(before.result);
        after.result = unless_out_of_memory(after.result);
    }
    report.result = after.result;
    if (!diff && is_at_fault(before.result)) {
        report = (struct report){.path = old_path, .result = before.result};
    }
    enum exit_status status = status_of(arguments, report.result);
    report.accepted = status == EXIT_ALL_VALID;
    if (!put_report(arguments, arguments->format, stdout, report)) {
        status = EXIT_TROUBLE;
    }
    checked_file_free(&after);
    checked_file_free(&before);
    return status;
}
