/* Where the reports of a batch go, and how they end. */
#ifndef PROFCHECK_CLI_BATCH_REPORTS_H
#define PROFCHECK_CLI_BATCH_REPORTS_H

#include "cli/batch/digest.h"
#include "cli/batch/summary.h"
#include "cli/run.h"

struct reports {
    const struct arguments *arguments;
    struct terminal terminal;
    FILE *test_cases; /* JUnit states their number first, so they wait in this scratch file */
    uint64_t count;
    uint64_t failures;
    bool tolerates; /* the refusals, once it is known that they are few enough */
    bool digests;
    struct digest digest;
};

/* They go to standard output, unless a file that the command writes does. */
struct reports reports_begin(const struct run *run);

/* Says what the batch came to. `standings` has BOUND_COUNT items. */
void reports_sum_up(struct reports *reports, struct summary *summary,
                    const struct standing *standings);

/* Both are false, with errno set, if a write failed. */
bool reports_add(struct reports *reports, const struct outcome *outcome);
bool reports_end(struct reports *reports);

#endif
