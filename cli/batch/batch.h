/* The check, info and merge commands. */
#ifndef CLI_BATCH_BATCH_H
#define CLI_BATCH_BATCH_H

#include "cli/io/binaries.h"
#include "cli/options/arguments.h"

#include <stdio.h>

/* Each is NULL unless an option needs it. */
struct scratch_files {
    FILE *outcomes;
    FILE *list;
    FILE *test_cases;
};

/* Call it before the sandbox is entered. False, with a message, on failure. */
bool scratch_files_open(struct scratch_files *scratch, const struct arguments *arguments);
void scratch_files_close(struct scratch_files *scratch);

enum exit_status run_batch(const struct arguments *arguments, struct scratch_files scratch,
                           struct binaries *binaries);

#endif
