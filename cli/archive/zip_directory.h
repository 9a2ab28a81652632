/* Checks that a zip archive ends with its own directory, and counts that before libarchive loads
 * it.
 *
 * libarchive takes any directory near the end. So it would pass the last of two joined archives,
 * and one that is cut in its comment or after a stored zip. */
#ifndef CLI_ARCHIVE_ZIP_DIRECTORY_H
#define CLI_ARCHIVE_ZIP_DIRECTORY_H

#include "cli/archive/extent.h"
#include "cli/archive/limits.h"

/* The number of members. Of no use after a fault. */
uint64_t count_zip_members(struct extent archive, const struct archive_limits *limits,
                           struct archive_fault *fault);

#endif
