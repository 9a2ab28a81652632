#include "cli/profdata/profdata.h"

#include "cli/io/input.h"
#include "cli/io/paths.h"
#include "cli/profdata/translation.h"
#include "cli/report/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL_TOOL "PROFCHECK_LLVM_PROFDATA"

/* The release whose options these are. */
enum { IMITATED_LLVM = 22 };

/* What follows "llvm-profdata" in the file's name, or NULL if that is not in it. */
static const char *suffix_of(const char *path)
{
    const char *name = strstr(strrchr(path, '/') ? strrchr(path, '/') : path, LLVM_PROFDATA);
    return name ? name + strlen(LLVM_PROFDATA) : NULL;
}

bool is_llvm_profdata(const char *path)
{
    return suffix_of(path) != NULL;
}

/* 19 for "llvm-profdata-19" and "llvm-profdata19". 0 unless it is a release that we know. */
static unsigned release_in_name(const char *path)
{
    const char *suffix = suffix_of(path);
    const unsigned long number = strtoul(suffix + (*suffix == '-'), NULL, 10);
    return number >= PROFCHECK_OLDEST_LLVM && number <= PROFCHECK_NEWEST_LLVM ? (unsigned)number
                                                                              : 0;
}

/* Scripts look for "LLVM version N", some only in the first line. */
static void print_version(unsigned llvm)
{
    printf("LLVM version %u.0.0\n  This is profcheck %s, in place of " LLVM_PROFDATA ".\n",
           llvm != 0 ? llvm : IMITATED_LLVM, profcheck_version());
}

/* Scripts search it for an option, so it lists only those that work. */
static void print_help(void)
{
    static const char *const values[] = {
        [SWITCH] = "", [BOOLEAN] = "", [NUMBER] = "=N", [CHOICE] = "=", [STRING] = "=VALUE"};
    puts("OVERVIEW: profcheck, in place of " LLVM_PROFDATA "\n\n"
         "USAGE: " LLVM_PROFDATA " merge [OPTION]... FILE...\n\n"
         "Checks the profiles of any LLVM release, and adds them up. It takes these of LLVM's "
         "options:\n");
    for (size_t id = 0; id < LLVM_OPTION_COUNT; id++) {
        const struct llvm_option *option = &llvm_options[id];
        const char letter[] = {'-', option->letter, ',', '\0'};
        if (option->use != NEVER) {
            printf("  %3s --%s%s%s\n", option->letter ? letter : "", option->name,
                   values[option->form],
                   option->choices ? option->choices + (*option->choices == '|') : "");
        }
    }
    puts(
        "\nPROFCHECK_OPTIONS holds further options of 'profcheck merge', such as --llvm 19.\n" REAL_TOOL
        " names LLVM's own tool, which then gets show, overlap and order.");
}

static bool print_inputs(const struct arguments *arguments)
{
    struct paths paths;
    if (!paths_open(&paths, arguments, &(struct outputs){0}, NULL)) {
        return false;
    }
    bool all_exist = true;
    for (struct found_path found; paths_next(&paths, &found); free(found.path)) {
        if (found.error != 0) {
            complain_of_error("cannot read", found.path, found.error);
            all_exist = false;
        } else {
            printf("%" PRIu64 ",", found.weight);
            print_escaped(stdout, found.path);
            putchar('\n');
        }
    }
    paths_close(&paths);
    return all_exist && !paths.failed;
}

static bool merge(const struct llvm_line *line, struct translation *translation,
                  merge_runner *run_merge)
{
    struct arguments *arguments = &translation->arguments;
    if (!translate(line, translation)) {
        return false;
    }
    if (is_set(line, LLVM_DUMP_LIST)) {
        return print_inputs(arguments);
    }
    if (line->format != LLVM_TEXT && strcmp(arguments->output_paths[CONVERTED_FILE], "-") == 0 &&
        isatty(STDOUT_FILENO)) {
        complain("will not write a binary profile to a terminal; add -o FILE, or --text", NULL);
        return false;
    }
    if (line->of[LLVM_COLOR].text) {
        setenv("NO_COLOR", "1", true);
    }
    const enum exit_status status = run_merge(arguments);
    if (status == EXIT_REFUSED) {
        complain("the options that a hint names go in PROFCHECK_OPTIONS", NULL);
    }
    return status == EXIT_ALL_VALID;
}

/* The words of a line, and the release in the name that it called us by. */
struct call {
    char *const *words;
    size_t count;
    unsigned release;
};

/* `run_merge` is NULL for a line that can only ask for help or the version. */
static bool run_line(struct call call, merge_runner *run_merge)
{
    const char *own_options = getenv("PROFCHECK_OPTIONS");
    struct llvm_line line;
    struct translation translation = {0};
    bool is_done = parse_llvm_line(call.words, call.count, &line) &&
                   take_own_options(own_options ? own_options : "", call.release, &translation);
    if (is_done && asks_for_help(&line)) {
        print_help();
    } else if (is_done && is_set(&line, LLVM_VERSION)) {
        print_version(translation.arguments.options.llvm);
    } else if (is_done && !run_merge) {
        complain("the subcommand must come first, as in", LLVM_PROFDATA " merge FILE... -o OUT");
        is_done = false;
    } else if (is_done) {
        is_done = merge(&line, &translation, run_merge);
    }
    translation_free(&translation);
    llvm_line_free(&line);
    return is_done;
}

/* Returns only after a message. */
static void hand_over(const char *real_tool, char **argv)
{
    /* Should the variable lead back to this program, the second turn is refused. */
    argv[0] = need_memory(strdup(real_tool));
    unsetenv(REAL_TOOL);
    signal(SIGXFSZ, SIG_DFL);
    execvp(argv[0], argv);
    complain_of_error("cannot run " REAL_TOOL ", which is", argv[0], errno);
    free(argv[0]);
}

static bool run_subcommand(struct call call, char **argv, merge_runner *run_merge)
{
    const char *subcommand = call.words[0];
    const struct call rest = {call.words + 1, call.count - 1, call.release};
    const char *real_tool = getenv(REAL_TOOL);
    if (strcmp(subcommand, "merge") == 0) {
        return run_line(rest, run_merge);
    }
    if (real_tool && *real_tool != '\0') {
        hand_over(real_tool, argv);
        return false;
    }
    /* Scripts ask "show" for the version, since old releases answered only a subcommand. */
    if (rest.count == 1 && llvm_option_in(rest.words[0]) == &llvm_options[LLVM_VERSION]) {
        return run_line(rest, NULL);
    }
    complain("only merge is built in; set " REAL_TOOL " to the path of LLVM's own " LLVM_PROFDATA
             ", which will then run",
             subcommand);
    return false;
}

enum exit_status run_llvm_profdata(int argc, char **argv, merge_runner *run_merge)
{
    struct words words = {0};
    bool is_done = true;
    for (int i = 1; is_done && i < argc; i++) {
        is_done = words_add_argument(&words, argv[i]);
    }
    const struct call call = {words.items, words.count, release_in_name(argv[0])};
    const bool has_subcommand = words.count > 0 && words.items[0][0] != '-';
    is_done =
        is_done && (has_subcommand ? run_subcommand(call, argv, run_merge) : run_line(call, NULL));
    words_free(&words);
    return is_done ? EXIT_ALL_VALID : EXIT_REFUSED;
}

void point_to_llvm_profdata(int argc, char *const *argv)
{
    for (int i = 1; i < argc; i++) {
        if (llvm_option_in(argv[i]) && !is_own_option(argv[i])) {
            complain("LLVM's options and spellings are taken by",
                     "profcheck " LLVM_PROFDATA " merge");
            return;
        }
    }
}
