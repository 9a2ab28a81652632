/* The files that the command writes. */
#ifndef CLI_IO_OUTPUT_H
#define CLI_IO_OUTPUT_H

#include <limits.h>
#include <profcheck.h>
#include <stdio.h>

/* Followed by hex digits, this names a file while it is written. Only SIGKILL leaves one behind. */
#define TEMPORARY_PREFIX ".profcheck-"

/* Replaces the file at `path`, or behind it if that is a link, so that a reader sees either the
 * old bytes or all of the new. A pipe or device is simply written to, and so is standard output,
 * by any name or as "-". False, with a message, on failure. */
bool replace_file(const char *path, struct profcheck_output contents);

/* The same with all that was written to a scratch file. */
bool replace_file_from(const char *path, FILE *scratch);

/* The folder or device that those two need to write to. False if they open nothing. */
bool place_written(const char *path, char place[static PATH_MAX]);

bool is_standard_output(const char *path);

/* Whether what is written to one would be lost or mixed up by writing to the other. */
bool is_same_output(const char *a, const char *b);

/* A file without a name, which the sandbox would not let us make later. NULL, with errno set, on
 * failure. */
FILE *open_scratch_file(void);

#endif
