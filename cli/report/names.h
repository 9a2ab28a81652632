/* Shows people the names of functions: readably, or as they are stored. */
#ifndef CLI_REPORT_NAMES_H
#define CLI_REPORT_NAMES_H

#include "profcheck.h"

#include <stdio.h>

/* For --no-demangle. It holds for the whole process, so call it before any thread starts. */
void show_stored_names(void);

/* Prints a name that the library gave. */
void print_name(FILE *stream, const char *name);

const char *shown_message(const struct profcheck_finding *finding);

#endif
