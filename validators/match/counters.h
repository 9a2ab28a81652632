/* Holds an instrumentation profile against the functions of instrumented binaries. */
#ifndef VALIDATORS_MATCH_COUNTERS_H
#define VALIDATORS_MATCH_COUNTERS_H

#include "codecs/instr/model.h"
#include "codecs/object/instrumented.h"
#include "validators/match/match.h"

#define COVERAGE_FORMAT_NAME "coverage-map"
#define RECORDS_FORMAT_NAME "instr-binary"

/* The part that has a binary's functions, as one `struct instrumented` for each object. NULL if it
 * has neither. */
static inline const struct binary_part *instrumented_part(const struct candidate *candidate)
{
    const struct binary_part *part = find_binary_part(candidate, COVERAGE_FORMAT_NAME);
    return part ? part : find_binary_part(candidate, RECORDS_FORMAT_NAME);
}

struct programs {
    const struct instrumented *items;
    size_t count;
};

/* Empty if that part is missing or has a fault. */
struct programs programs_of(const struct candidate *candidate);
bool has_functions(const struct candidate *candidate);
bool is_mapped(const struct candidate *candidate);

/* Notes that the profile is from this binary. */
void mark_as_source(struct candidate *candidate);

/* For a profile whose functions no binary has any to compare with. */
void match_by_build_ids(struct match *match, uint64_t flags);

/* It may change the model. */
void match_counters(struct match *match, struct instr_model *model);

/* For a raw profile that has counters without records. */
void match_detached(struct match *match, struct instr_model *model);

/* Turns such counters into functions, after match_detached found no fault. False, with a finding or
 * an exhausted budget, if the binaries do not have the records. */
MUST_USE bool attach_records(const struct match *match, struct context *context,
                             struct instr_model *model);

#endif
