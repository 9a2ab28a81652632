/* Finds out how many of a raw profile's indirect calls reach a function. */
#ifndef VALIDATORS_INSTR_RAW_CALLS_H
#define VALIDATORS_INSTR_RAW_CALLS_H

#include "codecs/instr/raw/raw.h"
#include "validators/instr/usefulness.h"

typedef LIST(struct value_kind_view) call_site_list;

/* `sites` has the call targets of each record that has any. Allocates in `arena`. */
void count_raw_calls(struct context *context, struct arena *arena,
                     const struct raw_profile *profile, const call_site_list *sites,
                     struct call_totals *totals);

#endif
