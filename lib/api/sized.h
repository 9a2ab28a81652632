/* Takes the structures that start with their own size, from a caller whose header may be older or
 * newer than the library. */
#ifndef LIB_API_SIZED_H
#define LIB_API_SIZED_H

#include "codecs/report/context.h"

/* These copy the fields that caller and library share, and zero the rest; NULL gives all zeros.
 * They are false if the caller has set a field that the library does not know. */
MUST_USE bool import_options(const struct profcheck_options *given,
                             struct profcheck_options *options);
MUST_USE bool import_target(const struct profcheck_target *given, struct profcheck_target *target);
MUST_USE bool import_diff_options(const struct profcheck_diff_options *given,
                                  struct profcheck_diff_options *options);
MUST_USE bool import_report_options(const struct profcheck_report_options *given,
                                    struct profcheck_report_options *options);

/* The reverse, which leaves alone what only the caller knows. */
void export_target(const struct profcheck_target *target, struct profcheck_target *given);

/* For a failed import. `structure` is its name. */
void report_unknown_field(struct context *context, const char *structure, size_t given_size);

#endif
