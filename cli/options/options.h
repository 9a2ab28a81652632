/* What each option sets. */
#ifndef PROFCHECK_CLI_OPTIONS_OPTIONS_H
#define PROFCHECK_CLI_OPTIONS_OPTIONS_H

#include "cli/options/arguments.h"

/* False, with a message, for a wrong value. */
bool apply_option(enum option_id option, char *value, struct arguments *arguments);

void add_string(struct strings *strings, const char *string);
void add_operand(struct arguments *arguments, struct operand operand);

#endif
