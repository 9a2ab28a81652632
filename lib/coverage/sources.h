/* The source files that a report is to have, and their paths in it. */
#ifndef LIB_COVERAGE_SOURCES_H
#define LIB_COVERAGE_SOURCES_H

#include "codecs/base/writer.h"
#include "profcheck.h"

/* Replaces what `shown` holds with the remapped path. False for a file that is left out, and when
 * memory ran out. */
MUST_USE bool show_source(const struct profcheck_lcov_options *options, struct bytes path,
                          struct writer *shown);

#endif
