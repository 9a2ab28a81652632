/* Takes the structures that start with their own size, from a caller whose header may be older or
 * newer than the library. */
#ifndef LIB_API_SIZED_H
#define LIB_API_SIZED_H

#include "codecs/report/context.h"

/* Copies the fields that caller and library share, and zeroes the rest; NULL gives all zeros. False
 * if the caller has set a field that the library does not know. */
MUST_USE bool import_sized(void *ours, size_t our_size, const void *given);

/* The reverse, which leaves alone what only the caller knows. */
void export_sized(const void *ours, size_t our_size, void *given);

/* For a failed import. `structure` is its name. */
void report_unknown_field(struct context *context, const char *structure, size_t given_size);

#endif
