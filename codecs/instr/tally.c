#include "codecs/instr/tally.h"

static bool tally_count(struct arena *arena, struct tally *tally, uint64_t count, bool is_first)
{
    tally->fields[SUMMARY_COUNTERS]++;
    tally->fields[SUMMARY_TOTAL_COUNT] += count;
    raise_to(&tally->fields[SUMMARY_MAX_COUNT], count);
    raise_to(&tally->fields[is_first ? SUMMARY_MAX_ENTRY_COUNT : SUMMARY_MAX_INNER_COUNT], count);
    return tally_add(arena, &tally->counts, count);
}

void tally_function(struct arena *arena, struct tallies *tallies, uint32_t version, uint64_t hash,
                    struct reader counters)
{
    struct reader first = counters;
    if (version >= PSEUDO_COUNTS_SINCE && read_u64(&first) >= SMALLEST_PSEUDO_COUNT) {
        return;
    }
    const bool skips_all_ones = version >= SKIPS_ALL_ONES_SINCE && version < PSEUDO_COUNTS_SINCE;
    const bool is_cs = version >= SEPARATE_CS_SINCE && (hash & CONTEXT_SENSITIVE_HASH_BIT);
    struct tally *tally = &tallies->of[is_cs ? SUMMARY_CONTEXT_SENSITIVE : SUMMARY_PLAIN];
    tally->fields[SUMMARY_FUNCTIONS]++;
    for (bool is_first = true; counters.left > 0; is_first = false) {
        const uint64_t count = read_u64(&counters);
        if (!(skips_all_ones && count == UINT64_MAX) &&
            !tally_count(arena, tally, count, is_first)) {
            return;
        }
    }
}

bool tally_together(struct arena *arena, struct tallies *tallies)
{
    struct tally *tally = &tallies->of[SUMMARY_PLAIN];
    const struct tally *other = &tallies->of[SUMMARY_CONTEXT_SENSITIVE];
    for (int field = 0; field < SUMMARY_FIELD_COUNT; field++) {
        if (field >= SUMMARY_MAX_ENTRY_COUNT && field <= SUMMARY_MAX_INNER_COUNT) {
            raise_to(&tally->fields[field], other->fields[field]);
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
