/* The command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include <profcheck.h>

enum exit_status { EXIT_ALL_VALID, EXIT_REFUSED, EXIT_TROUBLE };

enum command { CHECK, INFO, DUMP, CONVERT, EXPLAIN, HELP, VERSION };

enum output_format { TEXT, JSON, CBOR };

struct arguments {
    enum command command;
    enum output_format format;
    bool strict;
    struct profcheck_options options;
    struct profcheck_target target;
    const char *binary_path;
    bool has_convert_option;
    const char *output_path;
    char **operands;
    int operand_count;
};

/* False, with a message on standard error, for wrong usage. */
bool parse_arguments(int argc, char **argv, struct arguments *arguments);

void print_help(void);

static inline enum profcheck_encoding encoding_of(enum output_format format)
{
    return format == CBOR ? PROFCHECK_CBOR : PROFCHECK_JSON;
}

#endif
