/* Takes from the process, for good, what a check has no use for. */
#ifndef CLI_SANDBOX_SANDBOX_H
#define CLI_SANDBOX_SANDBOX_H

#include <stdbool.h>
#include <stddef.h>

enum sandbox_mode { SANDBOX_AUTO, SANDBOX_REQUIRE, SANDBOX_OFF };

enum { MAX_OUTPUTS = 3 };

struct output_paths {
    const char *paths[MAX_OUTPUTS];
    size_t count;
};

/* Call it before any thread starts. Afterwards the outputs are the only paths that replace_file can
 * write. Says so if a layer is missing, and is then false if all are required. */
bool enter_sandbox(enum sandbox_mode mode, struct output_paths outputs);

/* The two layers. Each returns an errno value: ENOSYS where the kernel or the build lacks it. */

/* Files can be made, written and removed only below these folders, or at these devices. */
int confine_writes(struct output_paths places);

/* Calls that are not on the list fail with ENOSYS. */
int filter_calls(bool writes_files);

#endif
