/* Takes from the process, for good, what a check has no use for. */
#ifndef CLI_SANDBOX_SANDBOX_H
#define CLI_SANDBOX_SANDBOX_H

#include <stdbool.h>

enum sandbox_mode { SANDBOX_AUTO, SANDBOX_REQUIRE, SANDBOX_OFF };

/* Call it before any thread starts. Afterwards `output`, which may be NULL, is the one path that
 * replace_file can write. Says so if a layer is missing, and is then false if all are required. */
bool enter_sandbox(enum sandbox_mode mode, const char *output);

/* The two layers. Each returns an errno value: ENOSYS where the kernel or the build lacks it. */

/* Files can be made, written and removed only below `place`, which may be a device or NULL. */
int confine_writes(const char *place);

/* Calls that are not on the list fail with ENOSYS. */
int filter_calls(bool writes_files);

#endif
