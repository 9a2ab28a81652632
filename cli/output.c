#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int write_all(int descriptor, struct profcheck_output contents)
{
    for (size_t done = 0; done < contents.size;) {
        const ssize_t count = write(descriptor, contents.data + done, contents.size - done);
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

static int write_in_place(const char *path, struct profcheck_output contents)
{
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) {
        return errno;
    }
    const int error = write_all(descriptor, contents);
    return close(descriptor) != 0 && error == 0 ? errno : error;
}

static int write_and_rename(const char *path, mode_t mode, struct profcheck_output contents)
{
    const char *slash = strrchr(path, '/');
    const int folder_length = slash ? (int)(slash - path + 1) : 0;
    char temporary[PATH_MAX];
    if (snprintf(temporary, sizeof temporary, "%.*s.profcheck-XXXXXX", folder_length, path) >=
        (int)sizeof temporary) {
        return ENAMETOOLONG;
    }
    const int descriptor = mkstemp(temporary);
    if (descriptor < 0) {
        return errno;
    }

    int error = write_all(descriptor, contents);
    if (error == 0 && (fchmod(descriptor, mode) != 0 || fsync(descriptor) != 0)) {
        error = errno;
    }
    if (close(descriptor) != 0 && error == 0) {
        error = errno;
    }
    if (error == 0 && rename(temporary, path) != 0) {
        error = errno;
    }
    if (error != 0) {
        unlink(temporary);
    }
    return error;
}

int replace_file(const char *path, struct profcheck_output contents)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        const mode_t mask = umask(0);
        umask(mask);
        return write_and_rename(path, 0666 & ~mask, contents);
    }
    if (!S_ISREG(status.st_mode)) {
        return write_in_place(path, contents);
    }
    char real_path[PATH_MAX];
    if (!realpath(path, real_path)) {
        return errno;
    }
    return write_and_rename(real_path, status.st_mode & 0777, contents);
}
