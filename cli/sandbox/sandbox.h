/* Takes from the process, for good, what a check has no use for. */
#ifndef CLI_SANDBOX_SANDBOX_H
#define CLI_SANDBOX_SANDBOX_H

#include "cli/io/output.h"

/* Call it before any thread starts. Afterwards the outputs are the only paths that can be
 * written. Says so if a layer is missing, and is then false if all are required. */
bool enter_sandbox(enum sandbox_mode mode, const struct outputs *outputs);

/* The two layers. Each returns an errno value: ENOSYS where the kernel or the build lacks it. */

/* Files can be made, written and removed only below the outputs' folders, or at their devices. */
int confine_writes(const struct outputs *outputs);

/* Calls that are not on the list fail with ENOSYS. */
int filter_calls(bool writes_files);

#endif
