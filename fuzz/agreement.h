/* The promise, held against the oracles. Each function returns NULL, or what went wrong. */
#ifndef FUZZ_AGREEMENT_H
#define FUZZ_AGREEMENT_H

#include "fuzz/oracle_client.h"

#include <profcheck.h>

/* Each release that we list as a reader of the file finds the content that we find. */
const char *reading_fault(struct bytes file, const struct profcheck_options *options);

/* If the oracle writes a file for these choices and can read it back, we list that release as a
 * reader, and the above holds. */
const char *writing_fault(struct oracle *oracle, const char *task, struct bytes choices,
                          const struct profcheck_options *options);

#endif
