/* The files that the command writes. Where each goes is settled once, before any input is read. */
#ifndef CLI_IO_OUTPUT_H
#define CLI_IO_OUTPUT_H

#include "cli/options/arguments.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

struct output {
    enum { NO_OUTPUT, STANDARD_OUTPUT, DEVICE, OLD_FILE, NEW_FILE } kind;
    const char *path; /* as given */
    /* For a file: its folder, which is open, and its name there. */
    int folder;
    char name[NAME_MAX + 1];
    struct stat status;   /* of an old file */
    bool is_among_inputs; /* it lies in a folder that is to be walked */
};

struct outputs {
    struct output of[OUTPUT_ROLE_COUNT];
};

/* False, with a message, if one cannot be written safely. A link is written through, and a pipe or
 * device written to, unless it lies among the inputs, where a stranger may have put it. */
bool outputs_open(struct outputs *outputs, const struct arguments *arguments);
void outputs_close(struct outputs *outputs);

bool uses_standard_output(const struct outputs *outputs);

/* Whether the output would replace that file. */
bool replaces(const struct output *output, const struct stat *file);

#endif
