/* Gives a file to the library, which reads what it needs into private memory, so that the bytes
 * cannot change while they are checked. */
#ifndef CLI_IO_INPUT_H
#define CLI_IO_INPUT_H

#include "cli/io/location.h"

#include <profcheck.h>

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

/* The result for a file that an errno value kept from being checked. */
profcheck_result *result_for_error(int error);

/* The result; or, if the machine had too little memory for it, one that says so in its place. */
profcheck_result *unless_out_of_memory(profcheck_result *result);

/* "-" is standard input. A path that cannot be read gives an unreadable verdict. */
struct checked_file check_path(const char *path, const struct profcheck_options *options);

/* The same for a path that must be a regular file's, so that it never waits for a writer. */
struct checked_file check_regular_file(struct location location,
                                       const struct profcheck_options *options);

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
