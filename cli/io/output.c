#include "cli/io/output.h"

#include "cli/io/file_set.h"
#include "cli/io/input.h"
#include "cli/report/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* Either of the two. */
struct contents {
    struct profcheck_output bytes;
    FILE *scratch;
};

struct destination {
    enum { STANDARD_OUTPUT, DEVICE, OLD_FILE, NEW_FILE } kind;
    mode_t mode; /* of an old file */
    char path[PATH_MAX];
};

bool is_standard_output(const char *path)
{
    struct stat named;
    struct stat ours;
    return strcmp(path, "-") == 0 || (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &ours) == 0 &&
                                      named.st_dev == ours.st_dev && named.st_ino == ours.st_ino);
}

bool is_same_output(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    if (is_standard_output(a) || is_standard_output(b)) {
        return is_standard_output(a) && is_standard_output(b);
    }
    return stat(a, &first) == 0 && stat(b, &second) == 0
               ? S_ISREG(first.st_mode) && is_same_file(id_of(&first), id_of(&second))
               : strcmp(a, b) == 0;
}

static int find_destination(const char *path, struct destination *destination)
{
    struct stat status;
    *destination = (struct destination){.kind = STANDARD_OUTPUT};
    if (is_standard_output(path)) {
        return 0;
    }
    if (stat(path, &status) != 0) {
        destination->kind = NEW_FILE;
    } else if (S_ISDIR(status.st_mode)) {
        return EISDIR;
    } else if (!S_ISREG(status.st_mode)) {
        destination->kind = DEVICE;
    } else {
        destination->kind = OLD_FILE;
        destination->mode = status.st_mode & 0777;
        return realpath(path, destination->path) ? 0 : errno;
    }
    return snprintf(destination->path, PATH_MAX, "%s", path) < PATH_MAX ? 0 : ENAMETOOLONG;
}

/* The path of `name` in the folder that holds `path`. False if it is too long. */
static bool path_beside(const char *path, const char *name, char beside[static PATH_MAX])
{
    const char *slash = strrchr(path, '/');
    const int folder_length = slash ? (int)(slash - path + 1) : 0;
    return snprintf(beside, PATH_MAX, "%.*s%s", folder_length, path, name) < PATH_MAX;
}

bool place_written(const char *path, char place[static PATH_MAX])
{
    struct destination destination;
    if (find_destination(path, &destination) != 0 || destination.kind == STANDARD_OUTPUT) {
        return false;
    }
    if (destination.kind == DEVICE) {
        memcpy(place, destination.path, PATH_MAX);
        return true;
    }
    return path_beside(destination.path, ".", place);
}

static int write_all(int descriptor, struct profcheck_output bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t count =
            write(descriptor, bytes.data + done, transfer_size(bytes.size - done));
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

static int write_contents(int descriptor, struct contents contents)
{
    if (!contents.scratch) {
        return write_all(descriptor, contents.bytes);
    }
    int error = fseek(contents.scratch, 0, SEEK_SET) == 0 ? 0 : errno;
    while (error == 0 && !feof(contents.scratch)) {
        uint8_t part[BUFSIZ];
        const size_t size = fread(part, 1, sizeof part, contents.scratch);
        error = ferror(contents.scratch)
                    ? EIO
                    : write_all(descriptor, (struct profcheck_output){part, size});
    }
    return error;
}

static int write_in_place(const char *path, struct contents contents)
{
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) {
        return errno;
    }
    const int error = write_contents(descriptor, contents);
    return close(descriptor) != 0 && error == 0 ? errno : error;
}

/* Not mkstemp, which would need fchmod afterwards: Landlock cannot keep that to one folder. */
static int create_temporary(const struct destination *destination, char path[static PATH_MAX])
{
    uint64_t random = 0;
    if (getentropy(&random, sizeof random) != 0) {
        return -1;
    }
    char name[sizeof TEMPORARY_PREFIX + 2 * sizeof random];
    snprintf(name, sizeof name, TEMPORARY_PREFIX "%" PRIx64, random);
    if (!path_beside(destination->path, name, path)) {
        errno = ENAMETOOLONG;
        return -1;
    }
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    if (destination->kind != OLD_FILE) {
        return open(path, flags,
                    0666); /* the folder's default ACL, or else the umask, narrows it */
    }
    const mode_t mask = umask(0);
    const int descriptor = open(path, flags, destination->mode);
    umask(mask);
    return descriptor;
}

static int write_and_rename(const struct destination *destination, struct contents contents)
{
    char temporary[PATH_MAX];
    const int descriptor = create_temporary(destination, temporary);
    if (descriptor < 0) {
        return errno;
    }

    int error = write_contents(descriptor, contents);
    if (error == 0 && fsync(descriptor) != 0) {
        error = errno;
    }
    if (close(descriptor) != 0 && error == 0) {
        error = errno;
    }
    if (error == 0 && rename(temporary, destination->path) != 0) {
        error = errno;
    }
    if (error != 0) {
        unlink(temporary);
    }
    return error;
}

/* A signal waits until the temporary file is gone again. No other thread runs by now. */
static int write_without_interruption(const struct destination *destination,
                                      struct contents contents)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = write_and_rename(destination, contents);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static int replace(const char *path, struct contents contents)
{
    struct destination destination;
    const int error = find_destination(path, &destination);
    if (error != 0) {
        return error;
    }
    if (destination.kind == STANDARD_OUTPUT) {
        return fflush(stdout) == 0 ? write_contents(STDOUT_FILENO, contents) : errno;
    }
    return destination.kind == DEVICE ? write_in_place(path, contents)
                                      : write_without_interruption(&destination, contents);
}

static bool replace_or_complain(const char *path, struct contents contents)
{
    const int error = replace(path, contents);
    if (error != 0) {
        complain_of_error("cannot write", path, error);
    }
    return error == 0;
}

bool replace_file(const char *path, struct profcheck_output contents)
{
    return replace_or_complain(path, (struct contents){.bytes = contents});
}

bool replace_file_from(const char *path, FILE *scratch)
{
    return replace_or_complain(path, (struct contents){.scratch = scratch});
}

FILE *open_scratch_file(void)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/profcheck-XXXXXX", folder && *folder ? folder : "/tmp");
    int descriptor = mkstemp(path);
    if (descriptor >= 0) {
        unlink(path);
    }
#ifdef __linux__
    if (descriptor < 0) { /* as in a read-only container */
        descriptor = memfd_create("profcheck", 0);
    }
#endif
    return descriptor >= 0 ? fdopen(descriptor, "w+") : NULL;
}
