/* A file that a merge cannot take as it is gets a substitute: a whole and complete profile that is
 * made from it, and checked like any other. */
#ifndef PROFCHECK_LIB_CONVERT_SUBSTITUTE_H
#define PROFCHECK_LIB_CONVERT_SUBSTITUTE_H

#include "lib/check/checked.h"

/* All zeros is none. They are in the kept arena of the context that made them. */
struct substitutes {
    struct checked *written; /* from a dump or a sum */
    struct checked *salvaged;
    struct checked *completed; /* from the binaries; of the salvaged one, if there is one */
};

/* Makes those that `file` needs. Returns the file or its last substitute; or NULL if that is not
 * valid, with findings in the file's check or in `context`, or with its budget exhausted. */
const struct checked *make_substitutes(const struct checked *file, struct context *context,
                                       bool salvage, struct substitutes *substitutes);

void substitutes_release(struct substitutes *substitutes);

#endif
