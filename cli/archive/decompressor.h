/* Yields the bytes of an extent, less any gzip, zstd or xz around them.
 *
 * libarchive's own filters are not used. They skip gzip's checksum, so that changed counts would
 * pass, and give xz any memory that it asks for. */
#ifndef CLI_ARCHIVE_DECOMPRESSOR_H
#define CLI_ARCHIVE_DECOMPRESSOR_H

#include "cli/archive/extent.h"
#include "cli/archive/packing.h"

struct decompressor;

struct decompressor *decompressor_open(struct extent extent, enum packing packing,
                                       uint64_t max_window, struct archive_fault *fault);

/* Returns the number of bytes, which is less than `size` only at the end or after a fault. At the
 * end, every checksum has been found right. */
size_t decompressor_read(struct decompressor *decompressor, void *buffer, size_t size);

void decompressor_close(struct decompressor *decompressor);

#endif
