/* Charges to the expansion limit what valid mappings cost llvm-cov's `report` and `export`. The
 * weights are measured: ci/bombs builds the worst valid file for each. */
#ifndef VALIDATORS_COVERAGE_COST_H
#define VALIDATORS_COVERAGE_COST_H

#include "codecs/coverage/paths.h"
#include "validators/coverage/function.h"

struct placed_span {
    size_t source;
    uint64_t start;
    uint64_t end;
};

/* What the functions of one object cost together, in the source files that they share. */
struct cost_survey {
    struct source_paths paths;
    LIST(struct placed_span) spans;
};

/* Each fails by exhausting the budget. */
void charge_filenames(struct context *context, const struct coverage_sections *sections);

/* For a function that has passed its checks. */
void charge_function(const struct function_check *check, const struct coverage_sections *sections,
                     const struct coverage_record *record, struct cost_survey *survey);

/* After the last function. */
void charge_sources(struct context *context, struct cost_survey *survey);

#endif
