/* The functions of a profile, and a diff, as text for people. */
#ifndef PROFCHECK_CLI_REPORT_FUNCTIONS_H
#define PROFCHECK_CLI_REPORT_FUNCTIONS_H

#include "cli/report/terminal.h"

#include <profcheck.h>

/* The `top` hottest, and those that `name` finds unless it is NULL. */
void print_functions(struct terminal terminal, profcheck_result *result, size_t top,
                     const char *name);

void print_diff(struct terminal terminal, const char *old_path, const struct profcheck_diff *diff);

#endif
