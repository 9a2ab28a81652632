#include "codecs/llvm/cutoffs.h"

const uint32_t usual_cutoffs[USUAL_CUTOFF_COUNT] = {10000,  100000, 200000, 300000, 400000, 500000,
                                                    600000, 700000, 800000, 900000, 950000, 990000,
                                                    999000, 999900, 999990, 999999};

struct cutoff_search begin_cutoff_search(struct count_tally *tally)
{
    LIST_SORT(&tally->large, compare_numbers);
    return (struct cutoff_search){
        .tally = tally, .large_left = tally->large.count, .small_left = SMALL_COUNTS};
}

static bool take_next_count(struct cutoff_search *cutoff_search)
{
    const struct count_tally *tally = cutoff_search->tally;
    uint64_t occurrences = 0;
    if (cutoff_search->large_left > 0) {
        cutoff_search->last_count = tally->large.items[cutoff_search->large_left - 1];
        while (cutoff_search->large_left > 0 &&
               tally->large.items[cutoff_search->large_left - 1] == cutoff_search->last_count) {
            cutoff_search->large_left--;
            occurrences++;
        }
    }
    while (occurrences == 0 && cutoff_search->small_left > 0) {
        occurrences = tally->small[--cutoff_search->small_left];
        if (occurrences > 0) {
            cutoff_search->last_count = cutoff_search->small_left;
        }
    }
    cutoff_search->sum += cutoff_search->last_count * occurrences;
    cutoff_search->taken += occurrences;
    return occurrences > 0;
}

void search_until(struct cutoff_search *cutoff_search, uint64_t goal)
{
    while (cutoff_search->sum < goal && take_next_count(cutoff_search)) {
    }
}
