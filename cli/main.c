/* The commands. */
#include "cli/arguments.h"
#include "cli/convert.h"
#include "cli/input.h"
#include "cli/report.h"
#include "cli/text_report.h"
#include "cli/walk.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

struct batch {
    const struct arguments *arguments;
    enum exit_status status;
    size_t file_count;
    size_t verdict_counts[PROFCHECK_UNREADABLE + 1];
};

static void check_one(const char *path, const char *problem, void *state)
{
    struct batch *batch = state;
    const struct arguments *arguments = batch->arguments;
    struct checked_file file = problem
                                   ? (struct checked_file){.result = profcheck_unreadable(problem)}
                                   : check_path(path, &arguments->options);
    const enum exit_status status =
        put_report(arguments, arguments->format, stdout, path, file.result)
            ? status_of(arguments, file.result)
            : EXIT_TROUBLE;
    if (status > batch->status) {
        batch->status = status;
    }
    batch->file_count++;
    batch->verdict_counts[file.result ? profcheck_verdict(file.result) : PROFCHECK_UNREADABLE]++;
    checked_file_free(&file);
}

static enum exit_status run_check(const struct arguments *arguments)
{
    struct batch batch = {.arguments = arguments};
    for (int i = 0; i < arguments->operand_count; i++) {
        walk(arguments->operands[i], check_one, &batch);
    }
    if (batch.file_count == 0) {
        complain("there are no files in", arguments->operands[0]);
        return EXIT_TROUBLE;
    }
    if (arguments->format == TEXT && batch.file_count > 1) {
        print_tally(terminal_on(stdout), batch.verdict_counts);
    }
    return batch.status;
}

static enum exit_status run_info(struct arguments *arguments)
{
    struct batch batch = {.arguments = arguments};
    arguments->options.describe = true;
    check_one(arguments->operands[0], NULL, &batch);
    return batch.status;
}

/* Standard output is for the dump, so findings go to standard error. */
static enum exit_status run_dump(const struct arguments *arguments)
{
    const char *path = arguments->operands[0];
    struct checked_file file = check_path(path, &arguments->options);
    struct profcheck_output output;
    if (file.result && profcheck_dump(file.result, encoding_of(arguments->format), &output)) {
        put_output(stdout, output);
    }
    if (!file.result || profcheck_finding_at(file.result, 0)) {
        put_report(arguments, TEXT, stderr, path, file.result);
    }
    const enum exit_status status = status_of(arguments, file.result);
    checked_file_free(&file);
    return status;
}

static enum exit_status run_explain(const struct arguments *arguments)
{
    if (arguments->operand_count == 0) {
        print_catalogue(terminal_on(stdout));
        return EXIT_ALL_VALID;
    }
    const struct profcheck_rule *rule = profcheck_rule_named(arguments->operands[0]);
    if (!rule) {
        complain("'profcheck explain' lists all rules; there is none called",
                 arguments->operands[0]);
        return EXIT_TROUBLE;
    }
    print_rule(terminal_on(stdout), rule);
    return EXIT_ALL_VALID;
}

static enum exit_status run(struct arguments *arguments)
{
    switch (arguments->command) {
    case CHECK:
        return run_check(arguments);
    case INFO:
        return run_info(arguments);
    case DUMP:
        return run_dump(arguments);
    case CONVERT:
        return run_convert(arguments);
    case EXPLAIN:
        return run_explain(arguments);
    case HELP:
        print_help();
        break;
    case VERSION:
        puts("profcheck " PROFCHECK_VERSION);
        break;
    }
    return EXIT_ALL_VALID;
}

static enum exit_status run_with_binary(struct arguments *arguments)
{
    profcheck_result *binary = open_binary(arguments->binary_path, &arguments->options);
    enum exit_status status = EXIT_TROUBLE;
    if (binary && profcheck_verdict(binary) == PROFCHECK_VALID) {
        arguments->options.binary = binary;
        status = run(arguments);
    } else {
        complain("cannot use the binary", arguments->binary_path);
        put_report(arguments, TEXT, stderr, arguments->binary_path, binary);
    }
    profcheck_free(binary);
    return status;
}

int main(int argc, char **argv)
{
    /* A file-size limit then fails the write, and the temporary file is removed. */
    signal(SIGXFSZ, SIG_IGN);

    struct arguments arguments;
    if (!parse_arguments(argc, argv, &arguments)) {
        return EXIT_TROUBLE;
    }
    const enum exit_status status = arguments.binary_path && arguments.command < HELP
                                        ? run_with_binary(&arguments)
                                        : run(&arguments);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain_of_error("cannot write to standard output", NULL, errno);
        return EXIT_TROUBLE;
    }
    return (int)status;
}
