/* The commands. */
#include "cli/batch/batch.h"
#include "cli/convert.h"
#include "cli/diff.h"
#include "cli/io/input.h"
#include "cli/io/overwriting.h"
#include "cli/names/demangle.h"
#include "cli/names/watchdog.h"
#include "cli/options/help.h"
#include "cli/options/values.h"
#include "cli/profdata/profdata.h"
#include "cli/report/junit.h"
#include "cli/report/report.h"
#include "cli/report/text.h"
#include "cli/sandbox/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

static bool write_to_stream(void *stream, const void *data, size_t size)
{
    return fwrite(data, 1, size, stream) == size;
}

/* Standard output is for the dump, so findings go to standard error. */
static enum exit_status run_dump(const struct arguments *arguments)
{
    const char *path = arguments->operands[0].path;
    struct checked_file file = check_path(path, &arguments->options);
    if (file.result) {
        profcheck_dump_to(file.result, encoding_of(arguments->format),
                          &(struct profcheck_sink){write_to_stream, stdout});
    }
    file.result = unless_out_of_memory(file.result);
    const enum exit_status status = status_of(arguments, file.result);
    if (!file.result || profcheck_finding_at(file.result, 0)) {
        put_report(arguments, TEXT, stderr,
                   (struct report){
                       .path = path, .result = file.result, .accepted = status == EXIT_ALL_VALID});
    }
    checked_file_free(&file);
    return status;
}

static enum exit_status run_explain(const struct arguments *arguments)
{
    if (arguments->operand_count == 0) {
        print_catalogue(terminal_on(stdout));
        return EXIT_ALL_VALID;
    }
    const struct profcheck_rule *rule = profcheck_rule_named(arguments->operands[0].path);
    if (!rule) {
        complain_of_rule(arguments->operands[0].path);
        return EXIT_TROUBLE;
    }
    print_rule(terminal_on(stdout), rule);
    return EXIT_ALL_VALID;
}

static enum exit_status run_on_files(struct run *run)
{
    switch (run->arguments->command) {
    case DUMP:
        return run_dump(run->arguments);
    case CONVERT:
        return run_convert(run->arguments, &run->outputs);
    case DIFF:
        return run_diff(run->arguments);
    default:
        return run_batch(run);
    }
}

static enum exit_status run_confined(struct arguments *arguments)
{
    /* Should this fail, the library seeds its hash tables from addresses. */
    if (getentropy(&arguments->options.hash_seed, sizeof arguments->options.hash_seed) != 0) {
        arguments->options.hash_seed = 0;
    }

    start_watchdog();
    arguments->options.demangle = demangle;

    struct run run = {.arguments = arguments};
    arguments->options.cache = profcheck_cache_new(0);
    const bool is_ready =
        outputs_open(&run.outputs, arguments) && scratch_files_open(&run.scratch, arguments) &&
        enter_sandbox(arguments->sandbox, &run.outputs) &&
        outputs_spare_inputs(&run.outputs, arguments) && binaries_open(&run.binaries, arguments);
    const enum exit_status status = is_ready ? run_on_files(&run) : EXIT_TROUBLE;
    if (status == EXIT_TROUBLE && arguments->format == JUNIT) {
        ensure_test_suite(uses_standard_output(&run.outputs) ? stderr : stdout);
    }
    profcheck_cache_free(arguments->options.cache);
    binaries_close(&run.binaries);
    scratch_files_close(&run.scratch);
    outputs_close(&run.outputs);
    return status;
}

static enum exit_status run_command(struct arguments *arguments)
{
    switch (arguments->command) {
    case EXPLAIN:
        return run_explain(arguments);
    case HELP:
        print_help();
        return EXIT_ALL_VALID;
    case VERSION:
        printf("profcheck %s\n", profcheck_version());
        return EXIT_ALL_VALID;
    default:
        return run_confined(arguments);
    }
}

static enum exit_status run_own_line(int argc, char **argv)
{
    struct arguments arguments;
    const bool is_parsed = parse_arguments(argc, argv, &arguments);
    if (!is_parsed && arguments.command == MERGE) {
        point_to_llvm_profdata(argc, argv);
    }
    const enum exit_status status = is_parsed ? run_command(&arguments) : EXIT_TROUBLE;
    arguments_free(&arguments);
    return status;
}

/* Otherwise a file of ours would take a closed stream's number, and get its output. Each is
 * opened the wrong way round, so that using it still fails. */
static void occupy_closed_streams(void)
{
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++) {
        if (fcntl(number, F_GETFD) < 0) {
            open("/dev/null", number == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

int main(int argc, char **argv)
{
    /* A file-size limit then fails the write, and the temporary file is removed. */
    signal(SIGXFSZ, SIG_IGN);
    occupy_closed_streams();

    const int skipped = argc > 1 && strcmp(argv[1], LLVM_PROFDATA) == 0;
    const bool stands_in = argc > 0 && is_llvm_profdata(argv[skipped]);
    enum exit_status status = stands_in
                                  ? run_llvm_profdata(argc - skipped, argv + skipped, run_confined)
                                  : run_own_line(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain_of_error("cannot write to standard output", NULL, errno);
        status = EXIT_TROUBLE;
    }
    /* LLVM has one status for every failure. */
    return stands_in ? status != EXIT_ALL_VALID : (int)status;
}
