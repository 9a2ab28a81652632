#include "cli/io/writing.h"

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

#define TEMPORARY_PREFIX ".profcheck-"

enum { RANDOM_DIGITS = 16, TEMPORARY_NAME_SIZE = sizeof TEMPORARY_PREFIX + RANDOM_DIGITS };

bool is_temporary_name(const char *name)
{
    const size_t length = strlen(TEMPORARY_PREFIX);
    return strncmp(name, TEMPORARY_PREFIX, length) == 0 && strlen(name + length) == RANDOM_DIGITS &&
           strspn(name + length, "0123456789abcdef") == RANDOM_DIGITS;
}

int write_all(int descriptor, struct profcheck_output bytes)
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

/* Makes a new file beside the output. Not mkstemp, which would need fchmod afterwards: Landlock
 * cannot keep that to one folder. */
static int create_temporary(const struct output *output, char name[static TEMPORARY_NAME_SIZE])
{
    uint64_t random = 0;
    if (getentropy(&random, sizeof random) != 0) {
        return -1;
    }
    snprintf(name, TEMPORARY_NAME_SIZE, TEMPORARY_PREFIX "%016" PRIx64, random);
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    if (output->kind != OLD_FILE || !S_ISREG(output->status.st_mode)) {
        /* The folder's default ACL, or else the umask, narrows the mode. */
        return openat(output->folder, name, flags, 0666);
    }
    const mode_t mask = umask(0);
    const int descriptor = openat(output->folder, name, flags, output->status.st_mode & 0777);
    umask(mask);
    return descriptor;
}

static int write_and_rename(const struct output *output, struct contents contents)
{
    char temporary[TEMPORARY_NAME_SIZE];
    const int descriptor = create_temporary(output, temporary);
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
    if (error == 0 && renameat(output->folder, temporary, output->folder, output->name) != 0) {
        error = errno;
    }
    if (error != 0) {
        unlinkat(output->folder, temporary, 0);
    }
    return error;
}

/* Holds signals back until the temporary file is gone again. No other thread runs by now. */
static int write_without_interruption(const struct output *output, struct contents contents)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = write_and_rename(output, contents);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static bool write_or_complain(const struct output *output, struct contents contents)
{
    int error = 0;
    if (output->kind == STANDARD_OUTPUT) {
        error = fflush(stdout) == 0 ? write_contents(STDOUT_FILENO, contents) : errno;
    } else if (output->kind == DEVICE) {
        error = write_in_place(output->path, contents);
    } else {
        error = write_without_interruption(output, contents);
    }
    if (error != 0) {
        complain_of_error("cannot write", output->path, error);
    }
    return error == 0;
}

bool write_output(const struct output *output, struct profcheck_output contents)
{
    return write_or_complain(output, (struct contents){.bytes = contents});
}

bool write_output_from(const struct output *output, FILE *scratch)
{
    return write_or_complain(output, (struct contents){.scratch = scratch});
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
