/* Writes outputs and scratch files. */
#ifndef CLI_IO_WRITING_H
#define CLI_IO_WRITING_H

#include "cli/io/output.h"

/* Writes every byte, also across interruptions. Returns an errno value. */
int write_all(int descriptor, struct profcheck_output bytes);

/* Replaces a file so that a reader sees either the old bytes or all of the new. Any other output is
 * simply written to. False, with a message, on failure. */
bool write_output(const struct output *output, struct profcheck_output contents);

/* The same with all that was written to a scratch file. */
bool write_output_from(const struct output *output, FILE *scratch);

/* Whether an output has this name while it is written. Only SIGKILL leaves such a file behind. */
bool is_temporary_name(const char *name);

/* Opens a file without a name, which the sandbox would not let us make later. NULL, with errno set,
 * on failure. */
FILE *open_scratch_file(void);

#endif
