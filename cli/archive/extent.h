/* Where an archive's bytes are: in a file of their own, or in a part of a scratch file. */
#ifndef CLI_ARCHIVE_EXTENT_H
#define CLI_ARCHIVE_EXTENT_H

#include "cli/archive/fault.h"

#include <stddef.h>
#include <stdint.h>

struct extent {
    int descriptor;
    uint64_t start;
    uint64_t size;
};

/* Reads `size` bytes, or as many as there are from `offset` on. Returns their number, which is 0
 * after a fault. */
size_t extent_read(struct extent extent, uint64_t offset, void *buffer, size_t size,
                   struct archive_fault *fault);

/* Adds bytes to an extent that is the last in its scratch file. */
bool extent_append(struct extent *extent, const void *data, size_t size,
                   struct archive_fault *fault);

#endif
