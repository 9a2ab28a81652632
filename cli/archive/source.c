#include "cli/archive/source.h"

#include "cli/archive/decompressor.h"

#include <errno.h>
#include <profcheck.h>
#include <string.h>
#include <unistd.h>

enum { COPY_SIZE = 64 << 10 };

static struct extent end_of(int scratch)
{
    return (struct extent){scratch, (uint64_t)lseek(scratch, 0, SEEK_END), 0};
}

struct extent copy_pipe(int pipe, const void *start, size_t start_size, int scratch,
                        struct archive_limits limits, struct archive_fault *fault)
{
    limits.bytes = limits.bytes != 0 ? limits.bytes : PROFCHECK_DEFAULT_MAX_FILE_SIZE;
    struct extent copy = end_of(scratch);
    extent_append(&copy, start, start_size, fault);
    for (ssize_t count = 1; count != 0 && !fault->rule;) {
        char block[COPY_SIZE];
        count = read(pipe, block, sizeof block);
        if (count < 0 && errno != EINTR) {
            set_system_fault(fault, errno);
        } else if (count > 0 && allows_bytes(&limits, copy.size + (size_t)count, fault)) {
            extent_append(&copy, block, (size_t)count, fault);
        }
    }
    return copy;
}

/* Looks into gzip, zstd or xz. */
static bool holds_archive(struct decompressor *decompressor, int scratch,
                          struct archive_source *source, struct archive_fault *fault)
{
    enum { MAX_SEARCHED = 64 << 20 };
    static const char empty_tar[TAR_BLOCK_SIZE];
    char block[COPY_SIZE];
    size_t size = decompressor_read(decompressor, block, TAR_BLOCK_SIZE);
    const enum packing inside = packing_of(block, size);
    if (inside == TAR || (size == TAR_BLOCK_SIZE && memcmp(block, empty_tar, size) == 0)) {
        return true;
    }
    if (inside == ZIP) {
        source->outside = ZIP;
        source->extent = end_of(scratch);
        while (size > 0 && allows_bytes(&source->limits, source->extent.size + size, fault) &&
               extent_append(&source->extent, block, size, fault)) {
            size = decompressor_read(decompressor, block, sizeof block);
        }
        return true;
    }
    /* Damage may have garbled the start of an archive, and then shows further on. */
    for (size_t searched = 0; size > 0 && searched < MAX_SEARCHED; searched += size) {
        size = decompressor_read(decompressor, block, sizeof block);
    }
    return false;
}

bool find_archive(struct extent extent, int scratch, struct archive_limits limits,
                  struct archive_source *source, struct archive_fault *fault)
{
    char start[TELLING_SIZE];
    struct archive_fault unread = {0}; /* the check of the file will say so */
    const enum packing outside =
        packing_of(start, extent_read(extent, 0, start, sizeof start, &unread));
    *source = (struct archive_source){extent, outside, limits_for(limits, extent.size)};
    if (!is_compression(outside)) {
        return outside != NOT_PACKED;
    }
    struct decompressor *decompressor =
        decompressor_open(extent, outside, source->limits.window, fault);
    const bool is_archive = holds_archive(decompressor, scratch, source, fault);
    decompressor_close(decompressor);
    return is_archive;
}
