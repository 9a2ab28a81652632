/* How a file is packed. The library's check of its start tells. */
#ifndef CLI_ARCHIVE_PACKING_H
#define CLI_ARCHIVE_PACKING_H

#include <stdbool.h>
#include <stddef.h>

enum packing { NOT_PACKED, TAR, ZIP, GZIP, ZSTD, XZ };

enum { TAR_BLOCK_SIZE = 512, TELLING_SIZE = TAR_BLOCK_SIZE };

/* Looks at no more than TELLING_SIZE bytes. */
enum packing packing_of(const void *start, size_t size);

static inline bool is_compression(enum packing packing)
{
    return packing >= GZIP;
}

const char *packing_name(enum packing packing);

#endif
