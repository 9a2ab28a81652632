/* A file that a merge cannot take as it is gets a stand-in: a whole and complete profile that is
 * made from it, and checked like any other. */
#ifndef PROFCHECK_LIB_CONVERT_STAND_IN_H
#define PROFCHECK_LIB_CONVERT_STAND_IN_H

#include "lib/check/checked.h"

/* All zeros is none. They are in the kept arena of the context that made them. */
struct stand_ins {
    struct checked *written; /* from a dump or a sum */
    struct checked *salvaged;
    struct checked *completed; /* from the binaries; of the salvaged one, if there is one */
};

/* Makes those that `file` needs. Returns the file or its last stand-in; or NULL if that is not
 * valid, with findings in the file's check or in `context`, or with its budget exhausted. */
const struct checked *make_stand_ins(const struct checked *file, struct context *context,
                                     bool salvage, struct stand_ins *stand_ins);

void stand_ins_release(struct stand_ins *stand_ins);

#endif
