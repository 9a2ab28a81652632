#include "codecs/instr/indexed/tally.h"

void tally_function(struct arena *arena, struct tallies *tallies, uint32_t version, uint64_t hash,
                    const struct reader *stored)
{
    struct reader counters = little_endian_copy(stored);
    const uint64_t first = read_u64(&counters);
    if (counters.failed || (version >= PSEUDO_COUNTS_SINCE && first >= SMALLEST_PSEUDO_COUNT)) {
        return;
    }
    const bool skips_all_ones = version >= SKIPS_ALL_ONES_SINCE && version < PSEUDO_COUNTS_SINCE;
    const bool is_cs = version >= SEPARATE_CS_SINCE && (hash & CONTEXT_SENSITIVE_HASH_BIT);
    struct tally *tally = &tallies->of[is_cs ? SUMMARY_CONTEXT_SENSITIVE : SUMMARY_PLAIN];
    uint64_t *fields = tally->fields;
    fields[SUMMARY_TOTAL_NUM_FUNCTIONS]++;
    if (!(skips_all_ones && first == UINT64_MAX) && tally_add(arena, &tally->counts, first)) {
        fields[SUMMARY_TOTAL_NUM_BLOCKS]++;
        fields[SUMMARY_TOTAL_BLOCK_COUNT] += first;
        keep_larger(&fields[SUMMARY_MAX_FUNCTION_COUNT], first);
    }

    uint64_t counted = counters.left / 8;
    uint64_t sum = 0;
    uint64_t largest = fields[SUMMARY_MAX_INTERNAL_BLOCK_COUNT];
    /* Most functions never ran, and zeros add to no share of the sum. */
    while (first == 0 && counters.left >= 8 && peek_u64_at(&counters, 0) == 0) {
        read_u64(&counters);
    }
    while (counters.left >= 8) {
        const uint64_t count = read_u64(&counters);
        if (count == UINT64_MAX && skips_all_ones) {
            counted--;
        } else if (tally_add(arena, &tally->counts, count)) {
            sum += count;
            keep_larger(&largest, count);
        }
    }
    fields[SUMMARY_TOTAL_NUM_BLOCKS] += counted;
    fields[SUMMARY_TOTAL_BLOCK_COUNT] += sum;
    fields[SUMMARY_MAX_BLOCK_COUNT] = fields[SUMMARY_MAX_INTERNAL_BLOCK_COUNT] = largest;
    keep_larger(&fields[SUMMARY_MAX_BLOCK_COUNT], fields[SUMMARY_MAX_FUNCTION_COUNT]);
}

bool tally_together(struct arena *arena, struct tallies *tallies)
{
    struct tally *tally = &tallies->of[SUMMARY_PLAIN];
    const struct tally *other = &tallies->of[SUMMARY_CONTEXT_SENSITIVE];
    for (int field = 0; field < SUMMARY_FIELD_COUNT; field++) {
        if (field >= SUMMARY_MAX_FUNCTION_COUNT && field <= SUMMARY_MAX_INTERNAL_BLOCK_COUNT) {
            keep_larger(&tally->fields[field], other->fields[field]);
        } else {
            tally->fields[field] += other->fields[field];
        }
    }
    for (size_t count = 0; count < SMALL_COUNTS; count++) {
        tally->counts.small[count] += other->counts.small[count];
    }
    for (size_t i = 0; i < other->counts.large.count; i++) {
        if (!tally_add(arena, &tally->counts, other->counts.large.items[i])) {
            return false;
        }
    }
    return true;
}
