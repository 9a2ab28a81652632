#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <profcheck.h>

/* Replaces the file at `path`, or behind it if that is a link, so that a reader sees either the
 * old bytes or all of the new. A pipe or device is simply written to. Returns an errno value. */
int replace_file(const char *path, struct profcheck_output contents);

#endif
