/* The detailed part of a summary, for instrumentation and sample profiles alike: how many of the
 * largest counts make up each share of their sum. */
#ifndef CODECS_LLVM_CUTOFFS_H
#define CODECS_LLVM_CUTOFFS_H

#include "codecs/base/arena.h"

/* Shares are in millionths. The compiler dies unless a summary reaches the one for cold code. */
enum { CUTOFF_SCALE = 1000000, CUTOFF_FOR_COLD = 999999, USUAL_CUTOFF_COUNT = 16 };

/* What LLVM writes. */
extern const uint32_t usual_cutoffs[USUAL_CUTOFF_COUNT];

static inline uint64_t share_of(uint64_t sum, uint64_t cutoff)
{
    return sum / CUTOFF_SCALE * cutoff + sum % CUTOFF_SCALE * cutoff / CUTOFF_SCALE;
}

/* Most counts are small, and are tallied without sorting. */
enum { SMALL_COUNTS = 512 };

/* All zeros to begin with. Sums wrap, as LLVM's do. */
struct count_tally {
    uint64_t small[SMALL_COUNTS]; /* how often each count occurs */
    LIST(uint64_t) large;
};

/* False when memory ran out. */
static inline bool tally_add(struct arena *arena, struct count_tally *tally, uint64_t count)
{
    if (count < SMALL_COUNTS) {
        tally->small[count]++;
        return true;
    }
    return LIST_PUSH(arena, &tally->large, count);
}

/* Takes the tallied counts from the largest down, all equal ones at once. */
struct cutoff_search {
    const struct count_tally *tally;
    size_t large_left;
    size_t small_left;
    uint64_t sum;
    uint64_t last_count;
    uint64_t taken;
};

/* Sorts the tally. */
struct cutoff_search begin_cutoff_search(struct count_tally *tally);

/* Goes on until the sum of the counts taken reaches `goal`. */
void search_until(struct cutoff_search *cutoff_search, uint64_t goal);

#endif
