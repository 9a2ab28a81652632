/* Finds out whether a file or a pipe holds an archive, and puts that where it can be read again. */
#ifndef CLI_ARCHIVE_SOURCE_H
#define CLI_ARCHIVE_SOURCE_H

#include "cli/archive/members.h"

/* False if the extent holds no archive. After a fault that is not known. A zip archive that is
 * compressed once more is decompressed to the end of the scratch file, since it is read backwards.
 * `limits` are those that were given. */
bool find_archive(struct extent extent, int scratch, struct archive_limits limits,
                  struct archive_source *source, struct archive_fault *fault);

/* Copies the start of a pipe, which has been read, and then its rest to the end of the scratch
 * file. */
struct extent copy_pipe(int pipe, const void *start, size_t start_size, int scratch,
                        struct archive_limits limits, struct archive_fault *fault);

#endif
