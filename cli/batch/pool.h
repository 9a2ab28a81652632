/* Checks files on several threads, and delivers their outcomes in order. */
#ifndef CLI_BATCH_POOL_H
#define CLI_BATCH_POOL_H

#include "cli/batch/outcome.h"
#include "cli/io/paths.h"

/* Is called by one thread at a time, and may take what it likes out of the outcome. False ends
 * the batch. */
typedef bool outcome_receiver(struct outcome *outcome, void *state);

void check_in_parallel(struct paths *paths, const struct batch_settings *settings,
                       outcome_receiver *receive, void *state);

#endif
