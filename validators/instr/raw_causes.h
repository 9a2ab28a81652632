/* A runtime writes a raw profile straight from the program's memory, so one mistake in building the
 * program breaks record after record. This finds that mistake. */
#ifndef VALIDATORS_INSTR_RAW_CAUSES_H
#define VALIDATORS_INSTR_RAW_CAUSES_H

#include "codecs/instr/raw/raw.h"
#include "codecs/instr/symbols.h"

/* For a profile whose records have errors. If one cause explains them, it replaces the context's
 * findings. `names` is NULL if they could not be read. */
void report_cause_of_records(struct context *context, const struct raw_profile *profile,
                             struct symbol_table *names);

#endif
