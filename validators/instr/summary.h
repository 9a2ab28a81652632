/* Recomputes an indexed profile's summaries from its records, by the rules of the releases that
 * write its version. */
#ifndef VALIDATORS_INSTR_SUMMARY_H
#define VALIDATORS_INSTR_SUMMARY_H

#include "codecs/instr/indexed.h"

/* Most counts are small, and are tallied without sorting. */
enum { SMALL_COUNTS = 512 };

struct tally {
    uint64_t fields[SUMMARY_FIELD_COUNT];
    uint64_t small[SMALL_COUNTS]; /* how often each count occurs */
    LIST(uint64_t) large;
};

/* All zeros to begin with. */
struct tallies {
    struct tally of[MAX_SUMMARIES];
};

void tally_record(struct context *context, const struct indexed_file *file,
                  const struct indexed_record *record, struct tallies *tallies);

void check_cutoffs(struct context *context, const struct summary_view *summary);

/* Warns where the file's summaries differ from its records, all of which have been tallied. */
void check_summaries_match(struct context *context, const struct indexed_file *file,
                           struct tallies *tallies);

#endif
