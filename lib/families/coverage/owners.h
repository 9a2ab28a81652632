/* Which of the binaries the counts of a profile came from. */
#ifndef LIB_FAMILIES_COVERAGE_OWNERS_H
#define LIB_FAMILIES_COVERAGE_OWNERS_H

#include "lib/families/family.h"

bool has_build_id(const struct binary *binary, struct bytes id);

/* A part of a file that is a profile by itself: what one module wrote, or else all of the file. */
struct owned_part {
    struct bytes bytes;
    bool *is_owner; /* for each of the match's candidates */
};

typedef LIST(struct owned_part) owned_parts;

/* For the valid instrumentation profile that is the context's input. Failure shows in the budget.
 */
owned_parts find_owners(struct context *context, const struct format *format,
                        const struct match *match);

#endif
