/* What llvm-cov would get wrong, given a sound profile and sound mappings. */
#ifndef VALIDATORS_COVERAGE_FORECAST_H
#define VALIDATORS_COVERAGE_FORECAST_H

#include "codecs/coverage/hits/records.h"
#include "codecs/coverage/section/section.h"

/* One of llvm-cov's operands. */
struct forecast_binary {
    struct coverage_objects objects;
    bool has_run; /* the profile has its build id */
};

struct forecast_question {
    const struct profile_records *records;
    uint32_t indexed_version; /* 0 for a profile that is still to be merged */
    const struct forecast_binary *binaries;
    size_t binary_count;
    bool knows_of_stale; /* the functions that have changed are reported already */
};

/* It reports to the context. Failure shows in the budget. */
struct profcheck_llvm_cov forecast_llvm_cov(struct context *context,
                                            const struct forecast_question *question);

#endif
