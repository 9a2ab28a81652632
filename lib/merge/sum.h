/* What a merge has added up, in whichever family. It is the source of a result whose check is still
 * going on, and lies in that check's memory and under its limits. */
#ifndef LIB_MERGE_SUM_H
#define LIB_MERGE_SUM_H

#include "lib/check/checked.h"

struct sum {
    struct checked *total;
    const struct profcheck_target *target; /* that it is to be converted to */
    struct summing summing;
    const struct sum_ops *ops; /* of the family that `state` is of */
    void *state;
    bool has_files;
};

/* `total` has been through checked_begin. */
void sum_begin(struct sum *sum, struct checked *total, const struct profcheck_target *target);

/* Drops all that was added. */
void sum_restart(struct sum *sum);

/* Adds a valid file, and gives the total of its weighted counts. False, with a finding in `context`
 * or its budget exhausted, if nothing was added. A limit that the sum reaches is no fault of the
 * file.
 */
bool sum_add(struct sum *sum, const struct checked *file, struct context *context, uint64_t weight,
             const char *path, double *count);

/* Makes a sum without files an empty profile of that family. */
void sum_allow_empty(struct sum *sum, const struct family *family);

/* Whether the sum has reached a limit, or its conversion would. */
bool sum_passes_limit(struct sum *sum);

/* Makes it the source of its result. */
void sum_end(struct sum *sum);

#endif
