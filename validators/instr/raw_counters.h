/* Raw counters live in the profiled program's memory, where its bugs can overwrite them. */
#ifndef VALIDATORS_INSTR_RAW_COUNTERS_H
#define VALIDATORS_INSTR_RAW_COUNTERS_H

#include "codecs/instr/raw/raw.h"
#include "validators/instr/common.h"

void check_record_counters(struct context *context, const struct raw_profile *profile,
                           const struct raw_record *record, struct totals *totals);

/* The same for the counters of several records in a row, which are known to be in their places. */
void check_counter_run(struct context *context, const struct raw_profile *profile,
                       struct reader counters, struct totals *totals);

/* For a correlated profile, which has no records to find its counters by. */
void check_detached_counters(struct context *context, const struct raw_profile *profile,
                             struct totals *totals);

#endif
