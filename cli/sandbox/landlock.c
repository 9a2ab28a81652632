/* Landlock. Reading stays free, since a list may name any path. */
#include "cli/sandbox/sandbox.h"

#include <errno.h>

#if __has_include(<linux/landlock.h>)
#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The rights of the first ABI, less those to read. Moving a file to another folder is refused
 * without being asked for. */
#define FIRST_RIGHTS                            \
    (((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1) & \
     ~(LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR))

/* Not in the headers of older kernels. */
enum { TRUNCATE_ABI = 3, TRUNCATE_RIGHT = 1 << 14 };

/* Lets an output be written. Without a rule the write fails later, and is reported then. A pipe
 * takes no rule, and needs none. */
static void allow_writes(int ruleset, const struct output *output)
{
    struct landlock_path_beneath_attr rule = {LANDLOCK_ACCESS_FS_WRITE_FILE, output->folder};
    if (output->kind == DEVICE) {
        /* It stays open: on 9p, as in WSL2, the rule holds only as long as it does. */
        rule.parent_fd = open(output->path, O_PATH | O_CLOEXEC);
    } else {
        rule.allowed_access |= LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE;
    }
    if (output->kind > STANDARD_OUTPUT && rule.parent_fd >= 0) {
        syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    }
}

int confine_writes(const struct outputs *outputs)
{
    const long abi =
        syscall(SYS_landlock_create_ruleset, NULL, (size_t)0, LANDLOCK_CREATE_RULESET_VERSION);
    if (abi < 0) {
        return errno;
    }
    const struct landlock_ruleset_attr forbidden = {
        .handled_access_fs = FIRST_RIGHTS | (abi >= TRUNCATE_ABI ? TRUNCATE_RIGHT : 0)};
    const int ruleset = (int)syscall(SYS_landlock_create_ruleset, &forbidden, sizeof forbidden, 0);
    if (ruleset < 0) {
        return errno;
    }
    for (size_t role = 0; role < OUTPUT_ROLE_COUNT; role++) {
        allow_writes(ruleset, &outputs->of[role]);
    }
    const int error = syscall(SYS_landlock_restrict_self, ruleset, 0) == 0 ? 0 : errno;
    close(ruleset);
    return error;
}
#else
int confine_writes(const struct outputs *outputs)
{
    (void)outputs;
    return ENOSYS;
}
#endif
