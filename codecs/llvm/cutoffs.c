#include "codecs/llvm/cutoffs.h"

const uint32_t usual_cutoffs[USUAL_CUTOFF_COUNT] = {10000,  100000, 200000, 300000, 400000, 500000,
                                                    600000, 700000, 800000, 900000, 950000, 990000,
                                                    999000, 999900, 999990, 999999};

struct descent begin_descent(struct count_tally *tally)
{
    LIST_SORT(&tally->large, compare_numbers);
    return (struct descent){
        .tally = tally, .large_left = tally->large.count, .small_left = SMALL_COUNTS};
}

static bool descend(struct descent *descent)
{
    const struct count_tally *tally = descent->tally;
    uint64_t occurrences = 0;
    if (descent->large_left > 0) {
        descent->last_count = tally->large.items[descent->large_left - 1];
        while (descent->large_left > 0 &&
               tally->large.items[descent->large_left - 1] == descent->last_count) {
            descent->large_left--;
            occurrences++;
        }
    }
    while (occurrences == 0 && descent->small_left > 0) {
        occurrences = tally->small[--descent->small_left];
        if (occurrences > 0) {
            descent->last_count = descent->small_left;
        }
    }
    descent->sum += descent->last_count * occurrences;
    descent->taken += occurrences;
    return occurrences > 0;
}

void descend_to(struct descent *descent, uint64_t goal)
{
    while (descent->sum < goal && descend(descent)) {
    }
}
