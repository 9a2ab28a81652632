#include "cli/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_STREAM_CAPACITY = 64 * 1024 };

struct buffer {
    char *data;
    size_t size;
};

/* Reads to the end, or to one byte past `max_size`, which the library then refuses untouched.
 * Returns an errno value. */
static int read_all(int descriptor, size_t max_size, struct buffer *buffer)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return errno;
    }
    if (S_ISREG(status.st_mode) && (uintmax_t)status.st_size > max_size) {
        buffer->size = max_size + 1;
        return 0;
    }

    /* The spare byte lets the read that finds the end go without growing the buffer. */
    size_t wanted = S_ISREG(status.st_mode) ? (size_t)status.st_size + 1 : FIRST_STREAM_CAPACITY;
    for (size_t capacity = 0; buffer->size <= max_size;) {
        if (buffer->size == capacity) {
            capacity = wanted <= max_size ? wanted : max_size + 1;
            wanted = 2 * capacity;
            char *grown = realloc(buffer->data, capacity);
            if (!grown) {
                return ENOMEM;
            }
            buffer->data = grown;
        }
        const ssize_t count =
            read(descriptor, buffer->data + buffer->size, capacity - buffer->size);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        buffer->size += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

static bool read_range(void *state, uint64_t offset, void *buffer, size_t size)
{
    const int descriptor = *(const int *)state;
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pread(descriptor, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

/* False unless the descriptor is a regular file's. */
static bool source_of(int *descriptor, struct profcheck_source *source)
{
    struct stat status;
    if (fstat(*descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    *source = (struct profcheck_source){.size = (uint64_t)status.st_size, .read = read_range};
    source->state = descriptor;
    return true;
}

static bool is_elf(const struct profcheck_source *source)
{
    char magic[4];
    return source->read(source->state, 0, magic, sizeof magic) &&
           memcmp(magic, "\177ELF", sizeof magic) == 0;
}

profcheck_result *open_binary(const char *path, const struct profcheck_options *options)
{
    /* Opening a pipe must not wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (descriptor < 0) {
        return profcheck_unreadable(strerror(errno));
    }
    struct profcheck_source source;
    profcheck_result *result = source_of(&descriptor, &source)
                                   ? profcheck_open_binary(&source, options)
                                   : profcheck_unreadable("not a regular file");
    close(descriptor);
    return result;
}

struct checked_file check_path(const char *path, const struct profcheck_options *options)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    int descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) {
        return (struct checked_file){.result = profcheck_unreadable(strerror(errno))};
    }

    struct profcheck_source source;
    if (!is_stdin && source_of(&descriptor, &source) && is_elf(&source)) {
        const struct checked_file file = {.result = profcheck_check_elf(&source, options)};
        close(descriptor);
        return file;
    }

    struct profcheck_options bounded = *options;
    if (bounded.max_file_size == 0) {
        bounded.max_file_size = PROFCHECK_DEFAULT_MAX_FILE_SIZE;
    }
    if (bounded.max_file_size >= SIZE_MAX / 2) {
        bounded.max_file_size = SIZE_MAX / 2 - 1;
    }
    struct buffer buffer = {0};
    const int error = read_all(descriptor, (size_t)bounded.max_file_size, &buffer);
    if (!is_stdin) {
        close(descriptor);
    }
    return (struct checked_file){
        .data = buffer.data,
        .size = buffer.size,
        .result = error ? profcheck_unreadable(strerror(error))
                        : profcheck_check(buffer.data, buffer.size, &bounded),
    };
}

void checked_file_free(struct checked_file *file)
{
    profcheck_free(file->result);
    free(file->data);
    *file = (struct checked_file){0};
}
