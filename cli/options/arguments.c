#include "cli/options/arguments.h"

#include "cli/options/values.h"
#include "cli/report/terminal.h"

#include <getopt.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { OPTION_HELP = 'h', OPTION_JOBS = 'j', OPTION_OUTPUT = 'o', OPTION_QUIET = 'q' };

/* Above every letter. */
enum {
    OPTION_FORMAT = 256,
    OPTION_LLVM,
    OPTION_STRICT,
    OPTION_BINARY,
    OPTION_MAX_STALE,
    OPTION_VERSION,
    OPTION_IGNORE,
    OPTION_SANDBOX,
    OPTION_FILES_FROM,
    OPTION_NULL,
    OPTION_MERGEABLE,
    OPTION_ALLOW_REFUSED,
    OPTION_WRITE_LIST,
    OPTION_MAX_FILE_SIZE,
    OPTION_MAX_MEMORY,
    OPTION_MAX_INFLATED,
    OPTION_MAX_WORK,
    OPTION_MAX_NESTING,
    OPTION_MAX_EXPANSION,
    OPTION_MAX_FINDINGS,
    OPTION_TO, /* those of convert come last */
    OPTION_MEMPROF_VERSION,
    OPTION_POINTER_SIZE,
    OPTION_BYTE_ORDER,
    OPTION_COMPRESS,
    OPTION_NO_COMPRESS,
    OPTION_MD5_NAMES,
    OPTION_LOSSY,
    OPTION_SALVAGE
};

static const struct option long_options[] = {
    {"help", no_argument, NULL, OPTION_HELP},
    {"output", required_argument, NULL, OPTION_OUTPUT},
    {"format", required_argument, NULL, OPTION_FORMAT},
    {"llvm", required_argument, NULL, OPTION_LLVM},
    {"strict", no_argument, NULL, OPTION_STRICT},
    {"binary", required_argument, NULL, OPTION_BINARY},
    {"max-stale", required_argument, NULL, OPTION_MAX_STALE},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"ignore", required_argument, NULL, OPTION_IGNORE},
    {"sandbox", required_argument, NULL, OPTION_SANDBOX},
    {"jobs", required_argument, NULL, OPTION_JOBS},
    {"quiet", no_argument, NULL, OPTION_QUIET},
    {"files-from", required_argument, NULL, OPTION_FILES_FROM},
    {"null", no_argument, NULL, OPTION_NULL},
    {"mergeable", no_argument, NULL, OPTION_MERGEABLE},
    {"allow-refused", required_argument, NULL, OPTION_ALLOW_REFUSED},
    {"write-list", required_argument, NULL, OPTION_WRITE_LIST},
    {"max-file-size", required_argument, NULL, OPTION_MAX_FILE_SIZE},
    {"max-memory", required_argument, NULL, OPTION_MAX_MEMORY},
    {"max-inflated", required_argument, NULL, OPTION_MAX_INFLATED},
    {"max-work", required_argument, NULL, OPTION_MAX_WORK},
    {"max-nesting", required_argument, NULL, OPTION_MAX_NESTING},
    {"max-expansion", required_argument, NULL, OPTION_MAX_EXPANSION},
    {"max-findings", required_argument, NULL, OPTION_MAX_FINDINGS},
    {"to", required_argument, NULL, OPTION_TO},
    {"memprof-version", required_argument, NULL, OPTION_MEMPROF_VERSION},
    {"pointer-size", required_argument, NULL, OPTION_POINTER_SIZE},
    {"byte-order", required_argument, NULL, OPTION_BYTE_ORDER},
    {"compress", no_argument, NULL, OPTION_COMPRESS},
    {"no-compress", no_argument, NULL, OPTION_NO_COMPRESS},
    {"md5-names", no_argument, NULL, OPTION_MD5_NAMES},
    {"lossy", no_argument, NULL, OPTION_LOSSY},
    {"salvage", no_argument, NULL, OPTION_SALVAGE},
    {0},
};

static bool apply_convert_option(int option, const char *value, struct profcheck_target *target)
{
    static const char *const digits[] = {"0", "1", "2", "3", "4", "5", "6", "7", "8"};
    static const char *const byte_orders[] = {"little", "big"};
    int index = 0;
    switch (option) {
    case OPTION_TO:
        return parse_target(value, target);
    case OPTION_MEMPROF_VERSION:
        index = find_word(value, digits, 5);
        target->has_memprof_version = true;
        target->memprof_version = (uint32_t)index;
        return index >= 0 || usage_error("--memprof-version takes 0 to 4, not", value);
    case OPTION_POINTER_SIZE:
        index = find_word(value, digits, 9);
        target->pointer_size = (unsigned)index;
        return index == 4 || index == 8 || usage_error("--pointer-size takes 4 or 8, not", value);
    case OPTION_BYTE_ORDER:
        index = find_word(value, byte_orders, 2);
        target->big_endian = index == 1 ? PROFCHECK_YES : PROFCHECK_NO;
        return index >= 0 || usage_error("--byte-order takes little or big, not", value);
    case OPTION_COMPRESS:
    case OPTION_NO_COMPRESS:
        target->compress = option == OPTION_COMPRESS ? PROFCHECK_YES : PROFCHECK_NO;
        return true;
    case OPTION_MD5_NAMES:
        target->md5_names = true;
        return true;
    case OPTION_LOSSY:
        target->lossy = true;
        return true;
    default:
        target->salvage = true;
        return true;
    }
}

static bool apply_batch_option(int option, const char *value, struct arguments *arguments)
{
    arguments->has_batch_option = true;
    switch (option) {
    case OPTION_FILES_FROM:
        if (arguments->files_from) {
            return usage_error("there can be only one --files-from", NULL);
        }
        arguments->files_from = value;
        return true;
    case OPTION_NULL:
        arguments->null_separated = true;
        return true;
    case OPTION_MERGEABLE:
        arguments->mergeable = true;
        arguments->options.list_shapes = true;
        return true;
    case OPTION_ALLOW_REFUSED:
        return parse_allowance(value, &arguments->allowance);
    case OPTION_QUIET:
        arguments->quiet = true;
        return true;
    default:
        arguments->write_list = value;
        return true;
    }
}

static void add_binary_path(struct arguments *arguments, const char *path)
{
    const size_t size = (arguments->binary_path_count + 1) * sizeof *arguments->binary_paths;
    arguments->binary_paths = need_memory(realloc(arguments->binary_paths, size));
    arguments->binary_paths[arguments->binary_path_count++] = path;
}

static bool apply_option(int option, char *value, struct arguments *arguments)
{
    struct profcheck_options *options = &arguments->options;
    switch (option) {
    case OPTION_HELP:
        arguments->command = HELP;
        return true;
    case OPTION_VERSION:
        arguments->command = VERSION;
        return true;
    case OPTION_OUTPUT:
        arguments->output_path = value;
        return true;
    case OPTION_FORMAT:
        return parse_format(value, &arguments->format);
    case OPTION_LLVM:
        return parse_llvm(value, &options->llvm);
    case OPTION_STRICT:
        arguments->strict = true;
        return true;
    case OPTION_BINARY:
        add_binary_path(arguments, value);
        return true;
    case OPTION_MAX_STALE:
        options->limit_stale = true;
        return parse_max_stale(value, &options->max_stale_percent);
    case OPTION_IGNORE:
        options->ignored_rules = arguments->ignored;
        return parse_ignored(value, arguments->ignored);
    case OPTION_SANDBOX:
        return parse_sandbox(value, &arguments->sandbox);
    case OPTION_JOBS:
        return parse_jobs(value, &arguments->jobs);
    case OPTION_FILES_FROM:
    case OPTION_NULL:
    case OPTION_MERGEABLE:
    case OPTION_ALLOW_REFUSED:
    case OPTION_QUIET:
    case OPTION_WRITE_LIST:
        return apply_batch_option(option, value, arguments);
    case OPTION_MAX_FILE_SIZE:
        return parse_limit(value, &options->max_file_size);
    case OPTION_MAX_MEMORY:
        return parse_limit(value, &options->max_memory);
    case OPTION_MAX_INFLATED:
        return parse_limit(value, &options->max_inflated);
    case OPTION_MAX_WORK:
        return parse_limit(value, &options->max_work);
    case OPTION_MAX_NESTING:
        return parse_limit(value, &options->max_nesting);
    case OPTION_MAX_EXPANSION:
        return parse_limit(value, &options->max_expansion);
    case OPTION_MAX_FINDINGS:
        return parse_limit(value, &options->max_findings);
    default:
        arguments->has_convert_option = true;
        return apply_convert_option(option, value, &arguments->target);
    }
}

static bool check_operands(const struct arguments *arguments)
{
    if (arguments->command != EXPLAIN && arguments->operand_count == 0 && !arguments->files_from) {
        return usage_error("no path given", NULL);
    }
    if (arguments->command != CHECK && arguments->operand_count > 1) {
        return usage_error("one argument too many:", arguments->operands[1]);
    }
    int stdin_uses = arguments->files_from && strcmp(arguments->files_from, "-") == 0;
    for (int i = 0; i < arguments->operand_count; i++) {
        stdin_uses += strcmp(arguments->operands[i], "-") == 0;
    }
    return stdin_uses <= 1 || usage_error("standard input can be read only once", NULL);
}

static bool check_combination(const struct arguments *arguments)
{
    if (arguments->command != CONVERT &&
        (arguments->has_convert_option || arguments->output_path)) {
        return usage_error(
            "-o, --to and the options that go with them belong to the convert command", NULL);
    }
    if (arguments->command != CHECK && arguments->has_batch_option) {
        return usage_error("--files-from, --mergeable, --allow-refused, --write-list and --quiet "
                           "belong to the check command",
                           NULL);
    }
    if (arguments->null_separated && !arguments->files_from) {
        return usage_error("--null needs --files-from", NULL);
    }
    if (arguments->command == CONVERT && !arguments->output_path) {
        return usage_error("convert needs -o OUT", NULL);
    }
    if (arguments->target.format && arguments->options.llvm != 0) {
        return usage_error("convert takes --to or --llvm, not both", NULL);
    }
    if (arguments->binary_paths && (arguments->command == DUMP || arguments->command == EXPLAIN)) {
        return usage_error("--binary belongs to the check, info and convert commands", NULL);
    }
    if (arguments->options.limit_stale && !arguments->binary_paths) {
        return usage_error("--max-stale needs --binary", NULL);
    }
    if (arguments->command == DUMP && arguments->format == TEXT) {
        return usage_error("dump writes json or cbor, not text", NULL);
    }
    if (arguments->command == EXPLAIN && arguments->format != TEXT) {
        return usage_error("explain writes only text", NULL);
    }
    return check_operands(arguments);
}

/* The command is the first operand, unless "--" came before it. */
static void take_operand(struct arguments *arguments, char *word, bool *decided)
{
    static const char *const names[] = {[CHECK] = "check",     [INFO] = "info",
                                        [DUMP] = "dump",       [CONVERT] = "convert",
                                        [EXPLAIN] = "explain", [HELP] = "help"};
    const int index = *decided ? -1 : find_word(word, names, HELP + 1);
    *decided = true;
    if (index >= 0) {
        arguments->command = (enum command)index;
    } else {
        arguments->operands[arguments->operand_count++] = word;
    }
}

bool parse_arguments(int argc, char **argv, struct arguments *arguments)
{
    enum { OPERAND = 1 };

    /* Operands are gathered at the front of argv, which getopt has passed by then. */
    *arguments = (struct arguments){
        .options = PROFCHECK_OPTIONS_INIT, .target = PROFCHECK_TARGET_INIT, .operands = argv + 1};
    bool command_decided = false;
    bool format_given = false;
    for (int option = 0;
         (option = getopt_long(argc, argv, "-:hj:o:q", long_options, NULL)) != -1;) {
        if (option == '?' || option == ':') {
            const char letter[] = {'-', (char)optopt, '\0'};
            const bool is_short = optopt > 0 && optopt < OPTION_FORMAT && option == '?';
            return usage_error(option == '?' ? "unknown option" : "a value is missing after",
                               is_short ? letter : argv[optind - 1]);
        }
        format_given |= option == OPTION_FORMAT;
        if (option == OPERAND) {
            take_operand(arguments, optarg, &command_decided);
        } else if (!apply_option(option, optarg, arguments)) {
            return false;
        }
        if (arguments->command >= HELP) {
            return true;
        }
    }
    while (optind < argc) {
        arguments->operands[arguments->operand_count++] = argv[optind++];
    }
    if (arguments->command == DUMP && !format_given) {
        arguments->format = JSON;
    }
    return check_combination(arguments);
}
