/* Reads a file into private memory, so that it cannot change while it is checked. Of an ELF
 * file it reads only the parts that the library asks for. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include <profcheck.h>

struct checked_file {
    void *data;
    size_t size;
    profcheck_result *result; /* NULL only when memory ran out */
};

/* "-" is standard input. A path that cannot be read gives an unreadable verdict. */
struct checked_file check_path(const char *path, const struct profcheck_options *options);

/* The binary for --binary. NULL only when memory ran out. */
profcheck_result *open_binary(const char *path, const struct profcheck_options *options);

void checked_file_free(struct checked_file *file);

#endif
