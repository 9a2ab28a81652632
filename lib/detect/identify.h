/* Tells what a file is. */
#ifndef LIB_DETECT_IDENTIFY_H
#define LIB_DETECT_IDENTIFY_H

#include "lib/families/registry.h"

/* A profile has a format, and a binary a container. */
struct identity {
    const struct format *format;
    const struct container *container;
};

/* For an input in memory. Gives the context the format's facts. False, with a finding, when the
 * file cannot be validated as anything; the format may still be known. */
MUST_USE bool identify(struct context *context, struct identity *identity);

/* For a large file, which is not worth reading if its start is that of no profile. True, with a
 * finding, if so. */
MUST_USE bool refuse_by_start(struct context *context, struct bytes start);

/* The offset of the first magic of a binary format in the file's first megabyte, or 0. */
size_t find_magic(struct bytes file);

#endif
