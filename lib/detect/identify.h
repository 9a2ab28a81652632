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

#endif
