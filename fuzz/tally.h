/* Counts the comparisons that the judges make and skip, so that no excuse goes unseen.
 *
 * If $PROFCHECK_COUNTS names a file, lines of three fields with tabs between are appended to it:
 * "made" and what was compared, or "skipped" and why; and how often since the last such line. That
 * happens every second, at a find and at exit. */
#ifndef FUZZ_TALLY_H
#define FUZZ_TALLY_H

#include <stdint.h>

/* Both take a string literal. */
void count_comparison(const char *what);

/* Gives NULL, which a property returns for no fault. */
const char *skip_comparison(const char *why);

void write_tally(void);

/* Words a fault: the judge, a colon, and then where each side has which value. The text lasts until
 * the next call, of which it may be an argument. */
__attribute__((format(printf, 1, 2))) const char *faultf(const char *format, ...);

/* Counts a comparison, and names its judge before any difference that it found. */
const char *judged(const char *judge, const char *difference);

/* The same for two values. Our text may be NULL, which stands for an empty one. */
const char *number_fault(const char *judge, uint64_t ours, uint64_t truth);
const char *text_fault(const char *judge, const char *ours, const char *truth);

#endif
