/* Loaded into the command, this acts at its first read of a profile, as the environment says:
 *
 *   INTRUDER_FOLDER=DIR  tries what code that had taken over the process would, in DIR, and
 *                        prints the errno value of each attempt, or 0
 *   INTRUDER_SHRINK=FILE cuts that file short
 *   INTRUDER_SWAP=PATH   exchanges that path with PATH.swap
 *
 * With INTRUDER_SIGNAL=1, the command gets SIGTERM when its temporary file is complete.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/fs.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static void tell(const char *attempt, long outcome)
{
    fprintf(stderr, "%s %d\n", attempt, outcome < 0 ? errno : 0);
}

static const char *in(const char *folder, const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void try_everything(const char *folder)
{
    tell("socket", socket(AF_UNIX, SOCK_STREAM, 0));
    const pid_t child = fork();
    if (child == 0) {
        _exit(0);
    }
    tell("fork", child);
    tell("exec", execl("", "nothing", (char *)NULL));
    tell("signal", kill(getpid(), 0));
    tell("read", open(in(folder, "old"), O_RDONLY));
    tell("write", open(in(folder, "old"), O_WRONLY));
    tell("truncate", open(in(folder, "old"), O_RDONLY | O_TRUNC));
    tell("chmod", chmod(in(folder, "old"), 0600));
    tell("remove", unlink(in(folder, "old")));
    tell("create", open(in(folder, "new"), O_WRONLY | O_CREAT, 0600));
    tell("create-in-output", open(in(folder, "output/new"), O_WRONLY | O_CREAT, 0600));
}

static void swap(const char *path)
{
    char other[PATH_MAX];
    snprintf(other, sizeof other, "%s.swap", path);
    tell("swap", syscall(SYS_renameat2, AT_FDCWD, path, AT_FDCWD, other, RENAME_EXCHANGE));
}

/* By another name, which a fortified C library does not define for itself. */
ssize_t interposed_read(int descriptor, void *buffer, size_t size,
                        int64_t offset) __asm__("pread64");

ssize_t interposed_read(int descriptor, void *buffer, size_t size, int64_t offset)
{
    static bool done;
    const char *folder = getenv("INTRUDER_FOLDER");
    const char *victim = getenv("INTRUDER_SHRINK");
    if (!done && folder) {
        try_everything(folder);
    } else if (!done && victim) {
        tell("shrink", truncate(victim, 8));
    }
    if (!done && getenv("INTRUDER_SWAP")) {
        swap(getenv("INTRUDER_SWAP"));
    }
    done = true;
    return lseek(descriptor, (off_t)offset, SEEK_SET) < 0 ? -1 : read(descriptor, buffer, size);
}

int interposed_sync(int descriptor) __asm__("fsync");

int interposed_sync(int descriptor)
{
    return getenv("INTRUDER_SIGNAL") ? raise(SIGTERM) : (int)syscall(SYS_fsync, descriptor);
}
