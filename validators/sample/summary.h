/* Holds a summary against the functions, in one pass and without keeping their counts. */
#ifndef VALIDATORS_SAMPLE_SUMMARY_H
#define VALIDATORS_SAMPLE_SUMMARY_H

#include "codecs/llvm/cutoffs.h"
#include "codecs/sample/tables.h"

/* A summary covers the lines up to one of these. Old writers leave out all inlinees; since LLVM
 * 15, those that a function's own profile also counts. */
enum line_scope { IN_FUNCTION, IN_INLINEE, IN_DUPLICATED_INLINEE, LINE_SCOPE_COUNT };

/* The lines from one of the summary's minimum counts up to the next. */
struct band {
    uint64_t lines;
    uint64_t sum;
    uint64_t at_minimum;
};

struct recount {
    const struct sample_summary *stated;
    uint64_t *minimums; /* rising */
    struct band *bands[LINE_SCOPE_COUNT];
    uint64_t fields[LINE_SCOPE_COUNT][SAMPLE_SUMMARY_FIELD_COUNT];
    uint64_t small[LINE_SCOPE_COUNT][SMALL_COUNTS]; /* lines by count, not yet in the above */
    bool cutoffs_sound;
    bool wrapped;
};

/* Also checks the cutoffs. False when memory ran out. */
MUST_USE bool recount_init(struct context *context, const struct sample_summary *stated,
                           struct recount *recount);

void recount_function(struct recount *recount, uint64_t head);
void recount_lines(struct recount *recount, enum line_scope scope, uint64_t count, uint64_t lines);

static inline void recount_line(struct recount *recount, enum line_scope scope, uint64_t count)
{
    if (count < SMALL_COUNTS) {
        recount->small[scope][count]++;
    } else {
        recount_lines(recount, scope, count, 1);
    }
}

/* Whether the summary counts functions and lines that were not seen. Call before check_recount. */
MUST_USE bool recount_falls_short(struct recount *recount);

/* Of a profile with contexts, only the sum can be compared: the rest is taken after merging. */
void check_recount(struct context *context, struct recount *recount, bool has_contexts);

#endif
