/* Holds an indexed profile's summaries against its records. */
#ifndef VALIDATORS_INSTR_SUMMARY_H
#define VALIDATORS_INSTR_SUMMARY_H

#include "codecs/instr/indexed/tally.h"

void check_cutoffs(struct context *context, const struct summary_view *summary);

/* Warns where the file's summaries differ from its records, all of which have been tallied. */
void check_summaries_match(struct context *context, const struct indexed_file *file,
                           struct tallies *tallies);

#endif
