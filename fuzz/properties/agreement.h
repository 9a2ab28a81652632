/* The promise, held against the oracles. Each function returns NULL, or what went wrong. */
#ifndef FUZZ_PROPERTIES_AGREEMENT_H
#define FUZZ_PROPERTIES_AGREEMENT_H

#include "fuzz/oracle_client.h"

#include <profcheck.h>

/* Each release that we list as a reader of the file finds the content that we find. `result` is
 * from the file's check; this dumps it. */
const char *reading_fault(struct bytes file, profcheck_result *result);

/* The same, with the check. */
const char *checked_reading_fault(struct bytes file, const struct profcheck_options *options);

/* 0 if the file has a reader among the oracles. Otherwise the release of the oracle that is nearest
 * to one, for which it can be converted. */
unsigned neighbour_for(const profcheck_result *result);

/* If the oracle can read back a file that this task of it wrote, we accept it for that release. */
const char *written_file_fault(struct oracle *oracle, const char *task, struct bytes file,
                               struct profcheck_options options);

/* That and checked_reading_fault hold for the file that the oracle writes for these choices. */
const char *writing_fault(struct oracle *oracle, const char *task, struct bytes choices,
                          const struct profcheck_options *options);

#endif
