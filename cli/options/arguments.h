/* The command line. */
#ifndef CLI_OPTIONS_ARGUMENTS_H
#define CLI_OPTIONS_ARGUMENTS_H

#include "cli/sandbox/sandbox.h"

#include <profcheck.h>

enum exit_status { EXIT_ALL_VALID, EXIT_REFUSED, EXIT_TROUBLE };

enum command { CHECK, INFO, DUMP, CONVERT, EXPLAIN, HELP, VERSION };

enum output_format { TEXT, JSON, CBOR };

enum { MAX_JOBS = 256, MAX_IGNORED = 255 };

#define WHOLE_SHARE 100000000

/* How many files may be refused. */
struct allowance {
    bool given;
    bool is_share;
    uint64_t amount; /* files, or parts of WHOLE_SHARE */
};

/* Not to be copied: the options point into it. */
struct arguments {
    enum command command;
    enum output_format format;
    bool strict;
    struct profcheck_options options;
    struct profcheck_target target;
    const char **binary_paths; /* the caller frees the array */
    size_t binary_path_count;
    const char *ignored[MAX_IGNORED + 1];
    enum sandbox_mode sandbox;
    unsigned jobs; /* 0 for all cores */

    bool has_batch_option;
    bool quiet;
    bool mergeable;
    bool null_separated;
    const char *files_from;
    const char *write_list;
    struct allowance allowance;

    bool has_convert_option;
    const char *output_path;

    char **operands;
    int operand_count;
};

/* False, with a message on standard error, for wrong usage. */
bool parse_arguments(int argc, char **argv, struct arguments *arguments);

static inline enum profcheck_encoding encoding_of(enum output_format format)
{
    return format == CBOR ? PROFCHECK_CBOR : PROFCHECK_JSON;
}

#endif
