#include "cli/arguments.h"

#include "cli/terminal.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void print_help(void)
{
    fputs("Tells whether an LLVM profile is sound, and if not, what is wrong and where.\n"
          "\n"
          "  profcheck [check] [OPTION]... PATH...   files, folders, or - for standard input\n"
          "  profcheck info PATH                     format, readers, totals and sections\n"
          "  profcheck dump --format json|cbor PATH  the decoded content\n"
          "  profcheck convert PATH -o OUT           to another format or version, or from a dump\n"
          "  profcheck explain [RULE]                one rule, or all of them\n"
          "\n"
          "  --format text|json|cbor  form of the report: json is one line for each file\n"
          "  --llvm N                 refuse what LLVM N cannot read\n"
          "  --strict                 exit with 1 on warnings too\n"
          "  --binary ELF             check that each profile belongs to this program\n"
          "  --max-stale PERCENT      with --binary: refuse more stale or absent samples\n"
          "  -h, --help, --version\n"
          "\n"
          "For convert, where --llvm N picks the nearest form that LLVM N reads:\n"
          "  -o, --output OUT         the file to replace, or - for standard output\n"
          "  --to FORMAT[:VERSION]    a format of the input's family, or cbor\n"
          "  --memprof-version N      of the MemProf section, from 0 to 4\n"
          "  --pointer-size 4|8       of instr-raw\n"
          "  --byte-order little|big  of instr-raw\n"
          "  --compress, --no-compress  zlib, in instr-raw, instr-indexed and sample-ext\n"
          "  --md5-names              hash the names, in sample-ext; needs --lossy\n"
          "  --lossy                  drop what the target cannot hold\n"
          "  --salvage                keep what is whole of a cut raw profile\n"
          "\n"
          "Limits for each file (N may end in K, M, G or T):\n"
          "  --max-file-size N        default 16G\n"
          "  --max-memory N           default 1G + 64 x the file's size\n"
          "  --max-inflated N         default 256M + 64 x the file's size\n"
          "  --max-work N             default 256M + 64 x the file's size\n"
          "  --max-nesting N          default 1000\n"
          "  --max-findings N         default 100\n"
          "\n"
          "Exit status: 0 all valid, 1 a file was refused, 2 wrong usage or an unusable path.\n",
          stdout);
}

enum { OPTION_HELP = 'h', OPTION_OUTPUT = 'o' };

/* Above every letter. */
enum {
    OPTION_FORMAT = 256,
    OPTION_LLVM,
    OPTION_STRICT,
    OPTION_BINARY,
    OPTION_MAX_STALE,
    OPTION_VERSION,
    OPTION_MAX_FILE_SIZE,
    OPTION_MAX_MEMORY,
    OPTION_MAX_INFLATED,
    OPTION_MAX_WORK,
    OPTION_MAX_NESTING,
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
    {"max-file-size", required_argument, NULL, OPTION_MAX_FILE_SIZE},
    {"max-memory", required_argument, NULL, OPTION_MAX_MEMORY},
    {"max-inflated", required_argument, NULL, OPTION_MAX_INFLATED},
    {"max-work", required_argument, NULL, OPTION_MAX_WORK},
    {"max-nesting", required_argument, NULL, OPTION_MAX_NESTING},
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

/* Always false. */
static bool usage_error(const char *problem, const char *culprit)
{
    complain(problem, culprit);
    fputs("Try 'profcheck --help'.\n", stderr);
    return false;
}

/* A number from 1 to `max`, with what follows it in `rest`. */
static bool parse_positive(const char *text, uint64_t max, uint64_t *value, char **rest)
{
    errno = 0;
    *value = strtoumax(text, rest, 10);
    return text[0] >= '0' && text[0] <= '9' && errno == 0 && *value >= 1 && *value <= max;
}

static bool parse_limit(const char *text, uint64_t *limit)
{
    static const char suffixes[] = "KMGT";
    char *rest = NULL;
    if (parse_positive(text, UINT64_MAX, limit, &rest)) {
        if (rest[0] == '\0') {
            return true;
        }
        const char *suffix = strchr(suffixes, rest[0]);
        const unsigned shift = suffix ? 10 * (unsigned)(suffix - suffixes + 1) : 0;
        if (suffix && rest[1] == '\0' && *limit <= UINT64_MAX >> shift) {
            *limit <<= shift;
            return true;
        }
    }
    return usage_error("a limit is a positive number such as 500 or 64M, not", text);
}

#define TEXT_OF(macro) SPELLING_OF(macro)
#define SPELLING_OF(token) #token

static bool parse_llvm(const char *text, unsigned *llvm)
{
    uint64_t major = 0;
    char *rest = NULL;
    if (!parse_positive(text, PROFCHECK_NEWEST_LLVM, &major, &rest) || *rest != '\0' ||
        major < PROFCHECK_OLDEST_LLVM) {
        return usage_error("--llvm takes a major version from " TEXT_OF(
                               PROFCHECK_OLDEST_LLVM) " to " TEXT_OF(PROFCHECK_NEWEST_LLVM) ", not",
                           text);
    }
    *llvm = (unsigned)major;
    return true;
}

static bool parse_percent(const char *text, double *percent)
{
    char *rest = NULL;
    *percent = strtod(text, &rest);
    const bool is_number = rest > text && (rest[0] == '\0' || strcmp(rest, "%") == 0);
    return (is_number && *percent >= 0 && *percent <= 100) ||
           usage_error("--max-stale takes a percentage from 0 to 100, not", text);
}

/* The index of `word`, or -1. */
static int find_word(const char *word, const char *const *words, int count)
{
    for (int i = 0; i < count; i++) {
        if (strcmp(word, words[i]) == 0) {
            return i;
        }
    }
    return -1;
}

static bool parse_format(const char *text, enum output_format *format)
{
    static const char *const names[] = {[TEXT] = "text", [JSON] = "json", [CBOR] = "cbor"};
    const int index = find_word(text, names, CBOR + 1);
    if (index < 0) {
        return usage_error("--format takes text, json or cbor, not", text);
    }
    *format = (enum output_format)index;
    return true;
}

static bool parse_target(const char *text, struct profcheck_target *target)
{
    if (strcmp(text, "cbor") == 0) {
        target->format = text;
        target->version = 0;
        return true;
    }
    const size_t length = strcspn(text, ":");
    const char *name = NULL;
    for (size_t i = 0; (name = profcheck_format_at(i)) != NULL; i++) {
        if (strlen(name) == length && strncmp(name, text, length) == 0) {
            break;
        }
    }
    uint64_t version = 0;
    char *rest = NULL;
    if (!name || (text[length] == ':' &&
                  (!parse_positive(text + length + 1, UINT32_MAX, &version, &rest) || *rest))) {
        return usage_error("--to takes a format such as instr-indexed, instr-raw:10 or cbor, not",
                           text);
    }
    target->format = name;
    target->version = (uint32_t)version;
    return true;
}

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

static bool apply_option(int option, const char *value, struct arguments *arguments)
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
        arguments->binary_path = value;
        return true;
    case OPTION_MAX_STALE:
        options->limit_stale = true;
        return parse_percent(value, &options->max_stale_percent);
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
    case OPTION_MAX_FINDINGS:
        return parse_limit(value, &options->max_findings);
    default:
        arguments->has_convert_option = true;
        return apply_convert_option(option, value, &arguments->target);
    }
}

static bool check_combination(const struct arguments *arguments)
{
    if (arguments->command != CONVERT &&
        (arguments->has_convert_option || arguments->output_path)) {
        return usage_error(
            "-o, --to and the options that go with them belong to the convert command", NULL);
    }
    if (arguments->command == CONVERT && !arguments->output_path) {
        return usage_error("convert needs -o OUT", NULL);
    }
    if (arguments->target.format && arguments->options.llvm != 0) {
        return usage_error("convert takes --to or --llvm, not both", NULL);
    }
    if (arguments->binary_path && arguments->command != CHECK && arguments->command != INFO) {
        return usage_error("--binary belongs to the check and info commands", NULL);
    }
    if (arguments->options.limit_stale && !arguments->binary_path) {
        return usage_error("--max-stale needs --binary", NULL);
    }
    if (arguments->command == DUMP && arguments->format == TEXT) {
        return usage_error("dump writes json or cbor, not text", NULL);
    }
    if (arguments->command == EXPLAIN && arguments->format != TEXT) {
        return usage_error("explain writes only text", NULL);
    }
    if (arguments->command != EXPLAIN && arguments->operand_count == 0) {
        return usage_error("no path given", NULL);
    }
    if (arguments->command != CHECK && arguments->operand_count > 1) {
        return usage_error("one argument too many:", arguments->operands[1]);
    }
    return true;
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
    for (int option = 0; (option = getopt_long(argc, argv, "-:ho:", long_options, NULL)) != -1;) {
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
