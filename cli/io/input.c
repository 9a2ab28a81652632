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

enum { FIRST_STREAM_CAPACITY = 64 << 10 };

void close_input(const struct input *input)
{
    if (!input->is_stdin && input->descriptor >= 0) {
        close(input->descriptor);
    }
}

const char *rule_for_error(int error)
{
    return error == ENOMEM || error == EMFILE || error == ENFILE ? "system.resources"
                                                                 : "file.unreadable";
}

profcheck_result *result_for_error(int error)
{
    switch (error) {
    case LINK_LEADS_OUT:
        return profcheck_refuse("file.link", "the link leads out of the folder");
    case LINK_LEADS_UP:
        return profcheck_refuse("file.link-upwards", "the link leads to a folder above it");
    case LEFT_OVER:
        return profcheck_refuse("file.left-over", "the file is named like an unfinished output");
    case NOT_A_REGULAR_FILE:
        return profcheck_refuse("file.unreadable", "not a regular file");
    default:
        return profcheck_refuse(rule_for_error(error), strerror(error));
    }
}

profcheck_result *unless_out_of_memory(profcheck_result *result)
{
    if (result && !profcheck_system_refused(result)) {
        return result;
    }
    profcheck_free(result);
    return result_for_error(ENOMEM);
}

int open_input(struct location location, bool must_be_regular, struct input *input)
{
    const int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY | (must_be_regular ? O_NONBLOCK : 0);
    *input = (struct input){.is_stdin = !must_be_regular && strcmp(location.path, "-") == 0};
    input->descriptor = input->is_stdin ? STDIN_FILENO : open_location(location, flags);
    int error = 0;
    if (input->descriptor < 0 || fstat(input->descriptor, &input->status) != 0) {
        error = errno;
    } else if (must_be_regular && !S_ISREG(input->status.st_mode)) {
        error = NOT_A_REGULAR_FILE;
    }
    if (error != 0) {
        close_input(input);
    }
    return error;
}

bool is_unchanged(int descriptor, const struct stat *before)
{
    struct stat now;
    /* NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): it lets open fail with errno 0 */
    return fstat(descriptor, &now) == 0 && now.st_size == before->st_size &&
           now.st_mtim.tv_sec == before->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == before->st_mtim.tv_nsec;
}

/* A mixture of a file's old and new bytes could pass where neither would. */
static profcheck_result *unless_changed(const struct input *input, profcheck_result *result)
{
    if (!S_ISREG(input->status.st_mode) || is_unchanged(input->descriptor, &input->status)) {
        return unless_out_of_memory(result);
    }
    profcheck_free(result);
    return profcheck_refuse("file.unreadable", CHANGED_WHILE_READ);
}

int read_stream_up_to(int descriptor, size_t size, struct checked_file *file)
{
    char *grown = realloc(file->data, size);
    if (!grown) {
        return ENOMEM;
    }
    file->data = grown;
    while (file->size < size) {
        const ssize_t count =
            read(descriptor, file->data + file->size, transfer_size(size - file->size));
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        file->size += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

/* No more than a buffer can hold. */
static struct profcheck_options with_size_limit(struct profcheck_options options)
{
    if (options.max_file_size == 0) {
        options.max_file_size = PROFCHECK_DEFAULT_MAX_FILE_SIZE;
    }
    if (options.max_file_size >= SIZE_MAX / 4) {
        options.max_file_size = SIZE_MAX / 4 - 1;
    }
    return options;
}

struct profcheck_options options_for_file(struct profcheck_options options, const char *path)
{
    options.path = path;
    return with_size_limit(options);
}

int read_rest_of_stream(int descriptor, const struct profcheck_options *options,
                        struct checked_file *file)
{
    const size_t max_size = (size_t)with_size_limit(*options).max_file_size;
    int error = 0;
    for (size_t capacity = file->size;
         error == 0 && file->size == capacity && capacity <= max_size;) {
        const size_t wanted = capacity + capacity / 4 + FIRST_STREAM_CAPACITY;
        capacity = wanted <= max_size ? wanted : max_size + 1;
        error = read_stream_up_to(descriptor, capacity, file);
    }
    return error;
}

typedef profcheck_result *opener(const void *, size_t, const struct profcheck_options *);

static void open_as_stream(const struct input *input, opener *open_bytes,
                           const struct profcheck_options *options, struct checked_file *file)
{
    const struct profcheck_options bounded = with_size_limit(*options);
    const int error = read_rest_of_stream(input->descriptor, options, file);
    file->result = error != 0 ? result_for_error(error)
                              : unless_changed(input, open_bytes(file->data, file->size, &bounded));
}

int read_at(int descriptor, uint64_t offset, void *buffer, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = pread(descriptor, (char *)buffer + done, transfer_size(size - done),
                                    (off_t)(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return count == 0 ? ENDS_EARLY : errno;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

static bool read_range(void *state, uint64_t offset, void *buffer, size_t size)
{
    struct input *input = state;
    const int error = read_at(input->descriptor, offset, buffer, size);
    if (error != 0) {
        input->ended_early = error == ENDS_EARLY;
        input->error = input->ended_early ? 0 : error;
    }
    return error == 0;
}

/* For a result that was made by reading ranges. */
static profcheck_result *unless_unread(const struct input *input, profcheck_result *result)
{
    if (input->error != 0) {
        profcheck_free(result);
        return result_for_error(input->error);
    }
    return unless_changed(input, result);
}

static profcheck_result *check_as_source(struct input *input,
                                         const struct profcheck_options *options)
{
    const struct profcheck_options bounded = with_size_limit(*options);
    const struct profcheck_source source = {(uint64_t)input->status.st_size, read_range, input};
    return unless_unread(input, profcheck_check_source(&source, &bounded));
}

/* A folder may hold more binaries than we may have descriptors, so each is closed after it is
 * opened, and is opened again for the few reads of its debug information. */
struct binary_source {
    struct location location;
    struct input input;
    bool is_closed;
};

static bool read_binary(void *state, uint64_t offset, void *buffer, size_t size)
{
    struct binary_source *binary = state;
    if (!binary->is_closed) {
        return read_range(&binary->input, offset, buffer, size);
    }
    struct input again;
    if (open_input(binary->location, true, &again) != 0) {
        return false;
    }
    const bool is_read = again.status.st_ino == binary->input.status.st_ino &&
                         read_range(&again, offset, buffer, size) &&
                         is_unchanged(again.descriptor, &binary->input.status);
    close_input(&again);
    return is_read;
}

profcheck_result *open_binary(struct location location, const struct profcheck_options *options,
                              struct binary_source **kept)
{
    struct binary_source *binary = *kept = calloc(1, sizeof *binary);
    const int error = binary ? open_input(location, true, &binary->input) : ENOMEM;
    if (error != 0) {
        return result_for_error(error);
    }
    struct profcheck_options lasting = with_size_limit(*options);
    const struct profcheck_source source = {(uint64_t)binary->input.status.st_size, read_binary,
                                            binary};
    lasting.source_lasts = true;
    binary->location = location;
    profcheck_result *result =
        unless_unread(&binary->input, profcheck_open_binary(&source, &lasting));
    close_input(&binary->input);
    binary->is_closed = true;
    return result;
}

static struct checked_file open_and_check(struct location location, bool must_be_regular,
                                          const struct profcheck_options *options)
{
    struct input input;
    const int error = open_input(location, must_be_regular, &input);
    if (error != 0) {
        return (struct checked_file){.result = result_for_error(error)};
    }
    const struct profcheck_options named = options_for_file(*options, location.path);
    struct checked_file file = {.is_stream = input.is_stdin || !S_ISREG(input.status.st_mode)};
    /* Files in /proc state no size, and those in /sys more than they have. */
    const bool has_size = !file.is_stream && input.status.st_size > 0;
    if (has_size) {
        file.result = check_as_source(&input, &named);
    }
    if (!has_size || input.ended_early) {
        profcheck_free(file.result);
        open_as_stream(&input, profcheck_check, &named, &file);
    }
    close_input(&input);
    return file;
}

struct checked_file check_path(const char *path, const struct profcheck_options *options)
{
    return open_and_check((struct location){path, 0}, false, options);
}

struct checked_file check_regular_file(struct location location,
                                       const struct profcheck_options *options)
{
    return open_and_check(location, true, options);
}

void check_data(const char *path, const struct profcheck_options *options,
                struct checked_file *file)
{
    const struct profcheck_options named = options_for_file(*options, path);
    profcheck_free(file->result);
    file->result = unless_out_of_memory(profcheck_check(file->data, file->size, &named));
}

void reopen_if_dump(const char *path, const struct profcheck_options *options,
                    struct checked_file *file)
{
    const struct profcheck_finding *first =
        file->result ? profcheck_finding_at(file->result, 0) : NULL;
    if (!first || first->rule != profcheck_rule_named("file.cbor")) {
        return;
    }
    profcheck_free(file->result);
    if (file->data) {
        file->result = profcheck_open_dump(file->data, file->size, options);
        return;
    }
    struct input input;
    const int error = open_input((struct location){path, 0}, true, &input);
    if (error != 0) {
        file->result = result_for_error(error);
        return;
    }
    open_as_stream(&input, profcheck_open_dump, options, file);
    close_input(&input);
}

void checked_file_free(struct checked_file *file)
{
    profcheck_free(file->result);
    free(file->data);
    *file = (struct checked_file){0};
}
