/* Tells what llvm-cov would make of a merged profile and the binaries that were given. Raw shards
 * are left alone, since llvm-cov does not read them and a run may have thousands. */
#ifndef LIB_COVERAGE_OUTLOOK_H
#define LIB_COVERAGE_OUTLOOK_H

#include "lib/check/checked.h"

struct outlook {
    bool is_known; /* not for other kinds of profile, or without a mapping */
    struct profcheck_llvm_cov counts;
};

/* For a file whose check is still going on, after its match. It reports to that check. */
struct outlook outlook_of_file(struct checked *file);

/* For the file that a sum has been written as, with the sum's candidates. */
struct outlook outlook_of_output(const struct checked *sum, struct context *context,
                                 struct bytes output);

#endif
