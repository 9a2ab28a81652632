/* The check, info and merge commands. */
#ifndef CLI_BATCH_BATCH_H
#define CLI_BATCH_BATCH_H

#include "cli/run.h"

/* Call it before the sandbox is entered. False, with a message, on failure. */
bool scratch_files_open(struct scratch_files *scratch, const struct arguments *arguments);
void scratch_files_close(struct scratch_files *scratch);

enum exit_status run_batch(struct run *run);

#endif
