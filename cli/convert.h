/* The convert command. */
#ifndef PROFCHECK_CLI_CONVERT_H
#define PROFCHECK_CLI_CONVERT_H

#include "cli/io/output.h"

enum exit_status run_convert(const struct arguments *arguments, const struct outputs *outputs);

/* Converts a result to the target, and replaces the output with that. If memory runs out, the
 * result is replaced by one that says so. */
enum exit_status write_converted_file(const struct arguments *arguments,
                                      const struct outputs *outputs, profcheck_result **result);

#endif
