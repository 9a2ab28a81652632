/* What one archive may unpack to. */
#ifndef CLI_ARCHIVE_LIMITS_H
#define CLI_ARCHIVE_LIMITS_H

#include "cli/archive/fault.h"

#include <stdint.h>

struct archive_limits {
    uint64_t bytes;
    uint64_t members;
    uint64_t window; /* of zstd or xz */
};

/* Puts the default for an archive of that size in the place of each 0. */
struct archive_limits limits_for(struct archive_limits given, uint64_t archive_size);

/* Both are false, with a fault, past the limit. */
bool allows_bytes(const struct archive_limits *limits, uint64_t bytes, struct archive_fault *fault);
bool allows_members(const struct archive_limits *limits, uint64_t members,
                    struct archive_fault *fault);

/* Stops at the largest number. */
static inline uint64_t add_sizes(uint64_t a, uint64_t b)
{
    return a < UINT64_MAX - b ? a + b : UINT64_MAX;
}

#endif
