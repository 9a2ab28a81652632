#ifndef CLI_CONVERT_H
#define CLI_CONVERT_H

#include "cli/options/arguments.h"

enum exit_status run_convert(struct arguments *arguments);

#endif
