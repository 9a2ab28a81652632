/* Landlock. Reading stays free, since a link or a list may name any path. */
#include "cli/sandbox/sandbox.h"

#include <errno.h>

#if __has_include(<linux/landlock.h>)
#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The rights of the first ABI, less those to read. Moving a file to another folder is refused
 * without being asked for. */
#define FIRST_RIGHTS                            \
    (((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1) & \
     ~(LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR))

/* Not in the headers of older kernels. */
enum { TRUNCATE_ABI = 3, TRUNCATE_RIGHT = 1 << 14 };

/* Without a rule the write fails later, and is reported then. A pipe takes none, and needs none. */
static void allow_writes(int ruleset, const char *place)
{
    struct landlock_path_beneath_attr rule = {LANDLOCK_ACCESS_FS_WRITE_FILE,
                                              open(place, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0) {
        return;
    }
    struct stat status;
    if (fstat(rule.parent_fd, &status) == 0 && S_ISDIR(status.st_mode)) {
        rule.allowed_access |= LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE;
    }
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    /* It stays open: on 9p, as in WSL2, the rule holds only as long as it does. */
}

int confine_writes(struct output_paths places)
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
    for (size_t i = 0; i < places.count; i++) {
        allow_writes(ruleset, places.paths[i]);
    }
    const int error = syscall(SYS_landlock_restrict_self, ruleset, 0) == 0 ? 0 : errno;
    close(ruleset);
    return error;
}
#else
int confine_writes(struct output_paths places)
{
    (void)places;
    return ENOSYS;
}
#endif
