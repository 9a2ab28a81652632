/* Reads a file into private memory, so that it cannot change while it is checked. Of an ELF
 * file it reads only the parts that the library asks for. */
#ifndef CLI_IO_INPUT_H
#define CLI_IO_INPUT_H

#include "cli/io/buffer.h"

#include <profcheck.h>

struct checked_file {
    void *data; /* NULL if the bytes are in the caller's buffer */
    size_t size;
    bool is_stream;           /* it cannot be read a second time */
    profcheck_result *result; /* NULL only when memory ran out */
};

/* "-" is standard input. A path that cannot be read gives an unreadable verdict. */
struct checked_file check_path(const char *path, const struct profcheck_options *options);

/* The same for a path that must be a regular file's, so that it never waits for a writer. The
 * result needs `buffer` until it is freed. */
struct checked_file check_regular_file(const char *path, const struct profcheck_options *options,
                                       struct buffer *buffer);

/* The binary for --binary. NULL only when memory ran out. */
profcheck_result *open_binary(const char *path, const struct profcheck_options *options);

void checked_file_free(struct checked_file *file);

#endif
