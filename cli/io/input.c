#include "cli/io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum { FIRST_STREAM_CAPACITY = 64 * 1024 };

struct input {
    int descriptor;
    bool is_stdin;
    struct stat status; /* when it was opened */
};

static void close_input(const struct input *input)
{
    if (!input->is_stdin && input->descriptor >= 0) {
        close(input->descriptor);
    }
}

/* Returns NULL, or why it failed. */
static const char *open_input(const char *path, bool must_be_regular, struct input *input)
{
    const int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY | (must_be_regular ? O_NONBLOCK : 0);
    *input = (struct input){.is_stdin = !must_be_regular && strcmp(path, "-") == 0};
    input->descriptor = input->is_stdin ? STDIN_FILENO : open(path, flags);
    const char *problem = NULL;
    if (input->descriptor < 0 || fstat(input->descriptor, &input->status) != 0) {
        problem = strerror(errno);
    } else if (must_be_regular && !S_ISREG(input->status.st_mode)) {
        problem = "not a regular file";
    }
    if (problem) {
        close_input(input);
    }
    return problem;
}

/* A mixture of a file's old and new bytes could pass where neither would. */
static profcheck_result *unless_changed(const struct input *input, profcheck_result *result)
{
    const struct stat *before = &input->status;
    struct stat now;
    if (!S_ISREG(before->st_mode) ||
        (fstat(input->descriptor, &now) == 0 && now.st_size == before->st_size &&
         now.st_mtim.tv_sec == before->st_mtim.tv_sec &&
         now.st_mtim.tv_nsec == before->st_mtim.tv_nsec)) {
        return result;
    }
    profcheck_free(result);
    return profcheck_unreadable("the file changed while it was read");
}

/* Reads until the file ends or the buffer holds `size` bytes. Returns an errno value. */
static int fill(int descriptor, size_t size, struct buffer *buffer)
{
    while (buffer->size < size) {
        const ssize_t count = read(descriptor, buffer->data + buffer->size, size - buffer->size);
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

/* Reads to the end, or to one byte past `max_size`. */
static int read_stream(int descriptor, size_t max_size, struct buffer *buffer)
{
    buffer_free(buffer);
    int error = 0;
    while (error == 0 && buffer->size == buffer->capacity && buffer->size <= max_size) {
        const size_t wanted = buffer->size + buffer->size / 4 + FIRST_STREAM_CAPACITY;
        error = buffer_grow(buffer, wanted <= max_size ? wanted : max_size + 1)
                    ? fill(descriptor, buffer->capacity, buffer)
                    : ENOMEM;
    }
    return error;
}

static profcheck_result *check_whole(const struct input *input,
                                     const struct profcheck_options *options, struct buffer *buffer)
{
    struct profcheck_options bounded = *options;
    if (bounded.max_file_size == 0) {
        bounded.max_file_size = PROFCHECK_DEFAULT_MAX_FILE_SIZE;
    }
    if (bounded.max_file_size >= SIZE_MAX / 2) {
        bounded.max_file_size = SIZE_MAX / 2 - 1;
    }
    const size_t max_size = (size_t)bounded.max_file_size;

    /* Some regular files, such as those in /proc, state no size. */
    const uint64_t size = S_ISREG(input->status.st_mode) ? (uint64_t)input->status.st_size : 0;
    if (size > max_size) {
        return profcheck_check(NULL, max_size + 1, &bounded);
    }
    int error = ENOMEM;
    if (size == 0) {
        error = read_stream(input->descriptor, max_size, buffer);
    } else if (buffer_prepare(buffer, (size_t)size)) {
        error = fill(input->descriptor, (size_t)size, buffer);
    }
    if (error != 0) {
        return profcheck_unreadable(strerror(error));
    }
    buffer_fence(buffer);
    return unless_changed(input, profcheck_check(buffer->data, buffer->size, &bounded));
}

static bool read_range(void *state, uint64_t offset, void *buffer, size_t size)
{
    const struct input *input = state;
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pread(input->descriptor, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static struct profcheck_source source_of(struct input *input)
{
    return (struct profcheck_source){(uint64_t)input->status.st_size, read_range, input};
}

static bool is_elf(struct input *input)
{
    char magic[4];
    return read_range(input, 0, magic, sizeof magic) && memcmp(magic, "\177ELF", sizeof magic) == 0;
}

profcheck_result *open_binary(const char *path, const struct profcheck_options *options)
{
    struct input input;
    const char *problem = open_input(path, true, &input);
    if (problem) {
        return profcheck_unreadable(problem);
    }
    const struct profcheck_source source = source_of(&input);
    profcheck_result *result = unless_changed(&input, profcheck_open_binary(&source, options));
    close_input(&input);
    return result;
}

static struct checked_file open_and_check(const char *path, bool must_be_regular,
                                          const struct profcheck_options *options,
                                          struct buffer *buffer)
{
    struct input input;
    const char *problem = open_input(path, must_be_regular, &input);
    if (problem) {
        return (struct checked_file){.result = profcheck_unreadable(problem)};
    }
    struct checked_file file = {.is_stream = input.is_stdin || !S_ISREG(input.status.st_mode)};
    if (!file.is_stream && is_elf(&input)) {
        const struct profcheck_source source = source_of(&input);
        file.result = unless_changed(&input, profcheck_check_elf(&source, options));
    } else {
        file.result = check_whole(&input, options, buffer);
    }
    close_input(&input);
    return file;
}

struct checked_file check_path(const char *path, const struct profcheck_options *options)
{
    struct buffer buffer = {0};
    struct checked_file file = open_and_check(path, false, options, &buffer);
    file.data = buffer.data;
    file.size = buffer.size;
    return file;
}

struct checked_file check_regular_file(const char *path, const struct profcheck_options *options,
                                       struct buffer *buffer)
{
    return open_and_check(path, true, options, buffer);
}

void checked_file_free(struct checked_file *file)
{
    profcheck_free(file->result);
    free(file->data);
    *file = (struct checked_file){0};
}
