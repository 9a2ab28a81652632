/* Gives a file to the library, which reads what it needs into private memory, so that the bytes
 * cannot change while they are checked. */
#ifndef CLI_IO_INPUT_H
#define CLI_IO_INPUT_H

#include "cli/io/location.h"

#include <profcheck.h>
#include <sys/stat.h>

#define CHANGED_WHILE_READ "the file changed while it was read"

struct input {
    int descriptor;
    bool is_stdin;
    struct stat status; /* when it was opened */
    int error;          /* of a read that failed */
    bool ended_early;
};

struct checked_file {
    char *data; /* NULL if the library holds the bytes */
    size_t size;
    bool is_stream;           /* it cannot be read a second time */
    profcheck_result *result; /* NULL only when memory ran out */
};

/* How much to give one read or write. Darwin refuses more than INT_MAX. */
static inline size_t transfer_size(size_t wanted)
{
    enum { LARGEST = 1 << 30 };
    return wanted < LARGEST ? wanted : LARGEST;
}

/* These four return an errno value. Unless the file must be regular, "-" is standard input. */
int open_input(struct location location, bool must_be_regular, struct input *input);
int read_at(int descriptor, uint64_t offset, void *buffer, size_t size);
/* Each adds to the file's data: until it has `size` bytes, or one more than the options allow. */
int read_stream_up_to(int descriptor, size_t size, struct checked_file *file);
int read_rest_of_stream(int descriptor, const struct profcheck_options *options,
                        struct checked_file *file);

bool is_unchanged(int descriptor, const struct stat *before);
void close_input(const struct input *input);

/* With the file's name, and a limit of size that a buffer can hold. */
struct profcheck_options options_for_file(struct profcheck_options options, const char *path);

/* The result for a file that an errno value kept from being checked, and the id of its rule. */
const char *rule_for_error(int error);
profcheck_result *result_for_error(int error);

/* The result; or, if the machine had too little memory for it, one that says so in its place. */
profcheck_result *unless_out_of_memory(profcheck_result *result);

/* "-" is standard input. A path that cannot be read gives an unreadable verdict. */
struct checked_file check_path(const char *path, const struct profcheck_options *options);

/* The same for a path that must be a regular file's, so that it never waits for a writer. */
struct checked_file check_regular_file(struct location location,
                                       const struct profcheck_options *options);

/* Checks the data that a file has already, in place of any earlier result. */
void check_data(const char *path, const struct profcheck_options *options,
                struct checked_file *file);

/* If the check has refused the file for being a CBOR dump, opens it as one instead. */
void reopen_if_dump(const char *path, const struct profcheck_options *options,
                    struct checked_file *file);

/* The binary for --binary. NULL only when memory ran out. The result goes on reading through `kept`
 * and the path; free those after it. */
struct binary_source;
profcheck_result *open_binary(struct location location, const struct profcheck_options *options,
                              struct binary_source **kept);

void checked_file_free(struct checked_file *file);

#endif
