/* What stands behind a profcheck_result: a checked input, and the latest operation of each kind on
 * it. The caller sees the findings of all of them, but none of them sees another's. */
#ifndef LIB_API_RESULT_H
#define LIB_API_RESULT_H

#include "lib/check/checked.h"

struct profcheck_result {
    struct checked checked;
    struct operation requirement; /* profcheck_require_merge; once it has refused, that stays */
    struct operation query;       /* profcheck_memprof_of */
    struct operation writing;     /* profcheck_dump or profcheck_convert */

    const profcheck_memprof *memprof; /* in the query's memory */
    struct arena output;              /* of the last dump, conversion or report */

    /* For reports, which must be possible whatever the limits; and for the findings of earlier
     * operations, which a caller may still point at. */
    struct budget unlimited;
    struct arena retired;
};

/* The verdict on the file itself, which no dump, conversion or query changes. */
enum profcheck_verdict standing_verdict(const profcheck_result *result);

/* Begins one of the result's operations, in place of the last of its kind. */
void restart_operation(profcheck_result *result, struct operation *operation);

/* Frees the last output, and gives a writer for the next, which is charged to `budget`. */
struct writer begin_output(profcheck_result *result, struct budget *budget);

/* A kind without the releases that read it. */
profcheck_kind traits_of_kind(profcheck_kind kind);

#endif
