#include "cli/options/arguments.h"

#include "cli/options/options.h"
#include "cli/options/values.h"
#include "cli/report/terminal.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#define ONLY(command) (1U << (command))

enum {
    ADDING = ONLY(MERGE) | ONLY(COVERAGE),
    BATCHES = ONLY(CHECK) | ADDING,
    CONVERTING = ONLY(CONVERT) | ONLY(MERGE),
    WRITING = CONVERTING | ADDING,
    JUDGING = BATCHES | WRITING | ONLY(INFO) | ONLY(DIFF),
    ANY = JUDGING | ONLY(DUMP) | ONLY(EXPLAIN)
};

/* getopt gives a long option as its id plus this, which is above every letter. */
enum { LONG_OPTION = 256 };

static const char short_options[] = "-:f:hj:o:q";

static const struct option long_options[] = {
#define OPTION(id, name, letter, value, commands) {name, value, NULL, LONG_OPTION + OPTION_##id},
#include "cli/options/options.def"
#undef OPTION
    {0},
};

static const struct {
    int letter;
    unsigned commands;
} uses[] = {
#define OPTION(id, name, letter, value, commands) {letter, commands},
#include "cli/options/options.def"
#undef OPTION
};

static const char *const command_names[] = {
    [CHECK] = "check",     [INFO] = "info",       [DUMP] = "dump",
    [CONVERT] = "convert", [MERGE] = "merge",     [COVERAGE] = "coverage",
    [DIFF] = "diff",       [EXPLAIN] = "explain", [HELP] = "help"};

static enum option_id id_of_option(int code)
{
    int id = 0;
    while (code != LONG_OPTION + id && code != uses[id].letter) {
        id++;
    }
    return (enum option_id)id;
}

static bool refuse_option(enum option_id option, enum command command)
{
    char problem[160];
    int length = snprintf(problem, sizeof problem, "%s does not take --%s; it belongs to",
                          command_names[command], long_options[option].name);
    const char *separator = " ";
    for (int other = CHECK; other < HELP; other++) {
        if (uses[option].commands & ONLY(other)) {
            length += snprintf(problem + length, sizeof problem - (size_t)length, "%s%s", separator,
                               command_names[other]);
            separator = ", ";
        }
    }
    return usage_error(problem, NULL);
}

static bool check_operands(const struct arguments *arguments)
{
    const size_t most = arguments->command == DIFF ? 2 : 1;
    if (arguments->command == DIFF && arguments->operand_count < most) {
        return usage_error("diff needs the old profile and the new one", NULL);
    }
    if (arguments->command != EXPLAIN && arguments->operand_count == 0 && !arguments->files_from) {
        return usage_error("no path given", NULL);
    }
    if (arguments->command == CONVERT && arguments->operand_count > most) {
        return usage_error("convert takes one file, and merge adds up several; one too many:",
                           arguments->operands[most].path);
    }
    if (!is_batch(arguments) && arguments->operand_count > most) {
        return usage_error("one argument too many:", arguments->operands[most].path);
    }
    int stdin_uses = arguments->files_from && strcmp(arguments->files_from, "-") == 0;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        stdin_uses += strcmp(arguments->operands[i].path, "-") == 0;
    }
    return stdin_uses <= 1 || usage_error("standard input can be read only once", NULL);
}

static bool is_query(const struct arguments *arguments)
{
    return arguments->command == INFO || arguments->command == DIFF;
}

static bool check_combination(const struct arguments *arguments)
{
    const bool *given = arguments->given;
    for (enum option_id option = 0; option < OPTION_COUNT; option++) {
        if (given[option] && !(uses[option].commands & ONLY(arguments->command))) {
            return refuse_option(option, arguments->command);
        }
    }
    if (arguments->null_separated && !given[OPTION_FILES_FROM]) {
        return usage_error("--null needs --files-from", NULL);
    }
    if ((ONLY(arguments->command) & WRITING) && !arguments->output_paths[CONVERTED_FILE]) {
        char problem[32];
        snprintf(problem, sizeof problem, "%s needs -o OUT", command_names[arguments->command]);
        return usage_error(problem, NULL);
    }
    if (arguments->command == COVERAGE && !given[OPTION_BINARY]) {
        return usage_error("coverage needs --binary, with each program or a folder of them", NULL);
    }
    if (arguments->command == COVERAGE &&
        (arguments->options.expect & ~(uint64_t)PROFCHECK_EXPECT_COVERAGE)) {
        return usage_error("coverage takes no other kind of profile with --expect", NULL);
    }
    if (given[OPTION_MAX_STALE] && !given[OPTION_BINARY]) {
        return usage_error("--max-stale needs --binary", NULL);
    }
    if (given[OPTION_ALLOW_OTHER_BUILDS] && !given[OPTION_BINARY]) {
        return usage_error("--allow-other-builds needs --binary", NULL);
    }
    if (given[OPTION_TOP] && !given[OPTION_BINARY] && !is_query(arguments)) {
        return usage_error("--top needs --binary, except in info and diff", NULL);
    }
    if (arguments->command == DUMP && arguments->format != JSON && arguments->format != CBOR) {
        return usage_error("dump writes only json or cbor", NULL);
    }
    if (arguments->command == EXPLAIN && arguments->format != TEXT) {
        return usage_error("explain writes only text", NULL);
    }
    return check_operands(arguments);
}

static void apply_coverage(struct arguments *arguments)
{
    arguments->command = MERGE;
    arguments->writes_lcov = arguments->options.by_binary = true;
    arguments->options.expect = PROFCHECK_EXPECT_COVERAGE;
    arguments->lcov.remapped = arguments->remappings;
    arguments->lcov.excluded = arguments->excluded_sources.items;
    arguments->lcov.excluded_count = arguments->excluded_sources.count;
}

static void apply_command(struct arguments *arguments)
{
    if (arguments->command == COVERAGE) {
        apply_coverage(arguments);
    }
    arguments->unpacks |= arguments->command == MERGE;
    arguments->mergeable |= arguments->command == MERGE;
    arguments->merge.by_llvm = arguments->command != MERGE;
    arguments->merge.strict = arguments->strict;
    arguments->merge.target = &arguments->target;
    arguments->options.merge = &arguments->merge;
    arguments->options.list_shapes = arguments->mergeable;
    arguments->options.one_of_many = arguments->mergeable;
    arguments->top = is_query(arguments) ? arguments->top : 0;
    arguments->options.hottest =
        arguments->command == INFO && !arguments->function ? arguments->top : 0;
    arguments->options.describe = arguments->command == INFO;
    /* Here --llvm speaks of the output. */
    if (ONLY(arguments->command) & WRITING) {
        arguments->target.llvm = arguments->options.llvm;
        arguments->options.llvm = 0;
        arguments->target.from_binaries = true;
    }
}

/* info and diff take the names of functions from a binary, so it is of use where nothing else can
 * be compared. */
static bool accept_binaries_for_names(struct arguments *arguments)
{
    if (!is_query(arguments) || arguments->binary_paths.count == 0 ||
        arguments->options.limit_stale) {
        return true;
    }
    arguments->options.ignored_rules = arguments->ignored;
    return ignore_rule("binary.not-compared", arguments->ignored);
}

/* The long option that a word starts like, or NULL. Of several, the one that has most in common. */
static const char *long_option_like(const char *word, size_t length)
{
    const char *best = NULL;
    for (const struct option *option = long_options; option->name; option++) {
        const size_t own = strlen(option->name);
        if (strncmp(word, option->name, length < own ? length : own) == 0 &&
            (!best || own == length)) {
            best = option->name;
        }
    }
    return best;
}

/* Refuses LLVM's spellings, such as -output=X and -o=X. getopt would take them for a letter with
 * its value, and so write a file called "utput=X". */
static bool check_spelling(const char *word)
{
    if (word[0] != '-' || word[1] == '-' || strlen(word) < strlen("-o=")) {
        return true;
    }
    const size_t length = strcspn(word + 1, "=");
    const char *value = word + 1 + length;
    const char *name = length > 1 ? long_option_like(word + 1, length) : NULL;
    char problem[80];
    if (name) {
        snprintf(problem, sizeof problem, "write --%s, with two dashes, not", name);
    } else if (*value == '=' && length == 1 && strchr("fjo", word[1])) {
        snprintf(problem, sizeof problem, "write -%c and then its value, without the =, not",
                 word[1]);
    } else if (*value == '=') {
        snprintf(problem, sizeof problem, "unknown option");
    } else {
        return true;
    }
    return usage_error(problem, word);
}

bool is_own_option(const char *word)
{
    if (strncmp(word, "--", 2) != 0) {
        return strlen(word) == 2 && word[0] == '-' && strchr(short_options, word[1]);
    }
    const size_t length = strcspn(word + 2, "=");
    const char *name = long_option_like(word + 2, length);
    return name && strlen(name) == length;
}

/* The command is the first operand, unless "--" came before it. */
static void take_operand(struct arguments *arguments, const char *word, bool *decided)
{
    const int index = *decided ? -1 : find_word(word, command_names, HELP + 1);
    *decided = true;
    if (index >= 0) {
        arguments->command = (enum command)index;
    } else {
        add_operand(arguments, (struct operand){word, 1});
    }
}

bool take_words(int argc, char **argv, struct arguments *arguments)
{
    enum { OPERAND = 1 };

    *arguments = (struct arguments){.options = PROFCHECK_OPTIONS_INIT,
                                    .target = PROFCHECK_TARGET_INIT,
                                    .lcov = PROFCHECK_LCOV_OPTIONS_INIT,
                                    .merge = PROFCHECK_MERGE_OPTIONS_INIT,
                                    .diff = PROFCHECK_DIFF_OPTIONS_INIT};
    bool command_decided = false;
    optind = 0; /* starts getopt afresh, at 1 */
    for (int next = 1; next < argc; next = optind) {
        if (!check_spelling(argv[next])) {
            return false;
        }
        const int code = getopt_long(argc, argv, short_options, long_options, NULL);
        if (code == -1) {
            break;
        }
        if (code == '?' || code == ':') {
            const char letter[] = {'-', (char)optopt, '\0'};
            const bool is_short = optopt > 0 && optopt < LONG_OPTION && code == '?';
            return usage_error(code == '?' ? "unknown option" : "a value is missing after",
                               is_short ? letter : argv[optind - 1]);
        }
        if (code == OPERAND) {
            take_operand(arguments, optarg, &command_decided);
        } else if (apply_option(id_of_option(code), optarg, arguments)) {
            arguments->given[id_of_option(code)] = true;
        } else {
            return false;
        }
        if (arguments->command >= HELP) {
            return true;
        }
    }
    while (optind > 0 && optind < argc) {
        add_operand(arguments, (struct operand){argv[optind++], 1});
    }
    return true;
}

bool complete_arguments(struct arguments *arguments)
{
    if (arguments->command == DUMP && !arguments->given[OPTION_FORMAT]) {
        arguments->format = JSON;
    }
    if (!check_combination(arguments)) {
        return false;
    }
    apply_command(arguments);
    return accept_binaries_for_names(arguments);
}

bool parse_arguments(int argc, char **argv, struct arguments *arguments)
{
    return take_words(argc, argv, arguments) &&
           (arguments->command >= HELP || complete_arguments(arguments));
}

void arguments_free(struct arguments *arguments)
{
    free(arguments->operands);
    free(arguments->binary_paths.items);
    free(arguments->included.items);
    free(arguments->excluded_sources.items);
    free(arguments->remappings);
}
