/* The diff command. */
#ifndef PROFCHECK_CLI_DIFF_H
#define PROFCHECK_CLI_DIFF_H

#include "cli/options/arguments.h"

enum exit_status run_diff(const struct arguments *arguments);

#endif
