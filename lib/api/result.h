/* What stands behind a profcheck_result: a checked input, and the latest operation of each kind on
 * it. The caller sees the findings of all of them, but none of them sees another's. */
#ifndef LIB_API_RESULT_H
#define LIB_API_RESULT_H

#include "lib/convert/convert.h"
#include "lib/convert/substitute.h"
#include "lib/coverage/outlook.h"
#include "lib/merge/batch.h"

struct profcheck_result {
    struct checked checked;
    struct operation preparation; /* profcheck_prepare_merge */
    struct operation merging;     /* profcheck_merge_add */
    struct operation query;       /* profcheck_memprof_of */
    struct operation listing;     /* profcheck_functions_of */
    struct operation outlining;   /* profcheck_diff, for each of its two results */
    struct operation comparing;   /* profcheck_diff */
    struct operation writing;     /* profcheck_dump or profcheck_convert */

    /* Each is in the memory of its operation. */
    bool is_prepared;
    struct substitutes substitutes;
    enum merger merger; /* that it is prepared for */
    struct offer offer; /* of the input or a substitute; without a file unless that is valid */
    const profcheck_memprof *memprof;
    const profcheck_functions *functions;
    const profcheck_functions *outline; /* as much of them as a diff needs */
    const struct profcheck_diff *diff;
    struct converted converted;
    struct outlook outlook; /* of the file, or of what a sum was last converted to */
    struct profcheck_coverage_totals coverage_totals; /* if that was an lcov file */

    struct arena output; /* of the last dump, conversion or report */

    /* For reports, which must be possible whatever the limits; and for the findings of earlier
     * operations, which a caller may still point at. */
    struct budget unlimited;
    struct arena retired;
};

/* NULL when there is no memory for it. Its check has begun. */
profcheck_result *new_result(struct input input, const struct profcheck_options *options);

/* Makes the binaries of its options the candidates of its match. */
void add_candidates_of_options(struct checked *checked);

/* In the order in which their findings are shown, the check first. NULL past the last. */
const struct operation *operation_at(const profcheck_result *result, size_t index);

/* Begins one of the result's operations, in place of the last of its kind. */
void restart_operation(profcheck_result *result, struct operation *operation);

/* Frees the last output, and gives a writer for the next, which is charged to `budget`. */
struct writer begin_output(profcheck_result *result, struct budget *budget);

#endif
