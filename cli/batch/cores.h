/* How many threads can run at once. */
#ifndef CLI_BATCH_CORES_H
#define CLI_BATCH_CORES_H

#include <stddef.h>

/* The cores that the process may use, or fewer if its container has a CPU quota. At least 1. */
size_t usable_cores(void);

/* Lowers `cores` to the quota that the control groups under `root` state, rounded up. */
size_t within_quota(size_t cores, const char *root);

#endif
