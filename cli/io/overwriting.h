/* Keeps an output from destroying an input. */
#ifndef CLI_IO_OVERWRITING_H
#define CLI_IO_OVERWRITING_H

#include "cli/io/output.h"

/* False, with a message, if an output would replace an input, or a file that looks like one. -o may
 * replace the profile that is converted, and the sum that is added to. */
bool outputs_spare_inputs(const struct outputs *outputs, const struct arguments *arguments);

#endif
