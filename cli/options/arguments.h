/* The command line. */
#ifndef CLI_OPTIONS_ARGUMENTS_H
#define CLI_OPTIONS_ARGUMENTS_H

#include <profcheck.h>

enum exit_status { EXIT_ALL_VALID, EXIT_REFUSED, EXIT_TROUBLE };

/* Once the line is parsed, COVERAGE is a MERGE that writes lcov. */
enum command { CHECK, INFO, DUMP, CONVERT, MERGE, COVERAGE, DIFF, EXPLAIN, HELP, VERSION };

enum output_format { TEXT, JSON, CBOR, GITHUB, JUNIT };

enum option_id {
#define OPTION(id, name, letter, value, commands) OPTION_##id,
#include "cli/options/options.def"
#undef OPTION
    OPTION_COUNT
};

/* The last is the first without its warning. */
enum sandbox_mode { SANDBOX_AUTO, SANDBOX_REQUIRE, SANDBOX_OFF, SANDBOX_SILENT };

/* The files of -o, --write-list and --summary. */
enum output_role { CONVERTED_FILE, LIST_FILE, SUMMARY_FILE, OUTPUT_ROLE_COUNT };

enum { MAX_JOBS = 256, MAX_IGNORED = 255 };

#define WHOLE_SHARE 100000000

/* How many files may be refused. */
struct allowance {
    bool given;
    bool is_share;
    bool excepts_one; /* not all may be, unless an empty file was passed over */
    uint64_t amount;  /* files, or parts of WHOLE_SHARE */
};

struct strings {
    const char **items;
    size_t count;
};

struct operand {
    const char *path;
    uint64_t weight; /* in a merge */
};

/* Not to be copied: the options point into it. */
struct arguments {
    enum command command;
    bool as_llvm_profdata; /* a merge that keeps to that tool's habits */
    bool given[OPTION_COUNT];
    enum output_format format;
    bool strict;
    struct profcheck_options options;
    struct profcheck_target target;
    struct strings binary_paths;
    const char *ignored[MAX_IGNORED + 1];
    enum sandbox_mode sandbox;
    unsigned jobs; /* 0 for all cores */

    bool quiet;
    bool verbose;
    bool allows_empty;
    bool mergeable;
    struct profcheck_merge_options merge;
    bool writes_lcov;
    bool null_separated;
    const char *files_from;
    bool has_weighted_list;  /* files_from is in the syntax of llvm-profdata merge -f */
    struct strings included; /* patterns for the files of folders; none for all */
    bool follows_links;
    bool unpacks;
    uint64_t max_unpacked; /* for each archive; 0 for the default */
    uint64_t max_members;  /* likewise */
    struct allowance allowance;
    uint64_t min_files;

    const char *output_paths[OUTPUT_ROLE_COUNT]; /* each may be NULL */

    struct strings excluded_sources;
    struct profcheck_remapping *remappings;
    struct profcheck_lcov_options lcov;

    size_t top;
    const char *function;
    struct profcheck_diff_options diff;

    struct operand *operands;
    size_t operand_count;
    size_t operand_capacity;
};

/* False, with a message on standard error, for wrong usage. */
bool parse_arguments(int argc, char **argv, struct arguments *arguments);

/* Its two steps, between which a caller may add to what the words have said. */
bool take_words(int argc, char **argv, struct arguments *arguments);
bool complete_arguments(struct arguments *arguments);

/* Whether the word is one of our options, in our spelling. */
bool is_own_option(const char *word);

void arguments_free(struct arguments *arguments);

/* Whether the command takes any number of files. */
static inline bool is_batch(const struct arguments *arguments)
{
    return arguments->command == CHECK || arguments->command == MERGE ||
           arguments->command == COVERAGE;
}

static inline enum profcheck_encoding encoding_of(enum output_format format)
{
    return format == CBOR ? PROFCHECK_CBOR : PROFCHECK_JSON;
}

#endif
