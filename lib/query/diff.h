/* What has changed from one profile to another. */
#ifndef PROFCHECK_LIB_QUERY_DIFF_H
#define PROFCHECK_LIB_QUERY_DIFF_H

#include "lib/query/functions.h"

/* In the context's kept arena, and it borrows nothing. A limit of the options that is passed is a
 * finding. NULL, with a finding or an exhausted budget, if the two cannot be compared. */
const struct profcheck_diff *diff_functions(struct context *context,
                                            const profcheck_functions *before,
                                            const profcheck_functions *after,
                                            const struct profcheck_diff_options *options);

#endif
