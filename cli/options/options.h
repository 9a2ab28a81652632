/* What each option sets. */
#ifndef PROFCHECK_CLI_OPTIONS_OPTIONS_H
#define PROFCHECK_CLI_OPTIONS_OPTIONS_H

#include "cli/options/arguments.h"

enum option_id {
#define OPTION(id, name, letter, value, commands) OPTION_##id,
#include "cli/options/options.def"
#undef OPTION
    OPTION_COUNT
};

/* False, with a message, for a wrong value. */
bool apply_option(enum option_id option, char *value, struct arguments *arguments);

void add_operand(struct arguments *arguments, struct operand operand);

#endif
