#include "validators/instr/summary.h"

/* In a function hash this marks a context-sensitive record; front-end hashes set it by chance. */
#define CONTEXT_SENSITIVE_HASH_BIT (UINT64_C(1) << 60)

/* A first counter from here up marks a function as warm or hot, and is no count. */
#define SMALLEST_PSEUDO_COUNT (UINT64_MAX - 1)

enum {
    CUTOFF_SCALE = 1000000,
    CUTOFF_FOR_COLD = 999999,
    SEPARATE_CS_SINCE = 5, /* from LLVM 9; 6 to 8 write version 5 the old way */
    SKIPS_ALL_ONES_SINCE = 7,
    PSEUDO_COUNTS_SINCE = 9
};

static void raise_to(uint64_t *maximum, uint64_t value)
{
    if (value > *maximum) {
        *maximum = value;
    }
}

static bool tally_count(struct arena *arena, struct tally *tally, uint64_t count, bool is_first)
{
    tally->fields[SUMMARY_COUNTERS]++;
    tally->fields[SUMMARY_TOTAL_COUNT] += count;
    raise_to(&tally->fields[SUMMARY_MAX_COUNT], count);
    raise_to(&tally->fields[is_first ? SUMMARY_MAX_ENTRY_COUNT : SUMMARY_MAX_INNER_COUNT], count);
    if (count < SMALL_COUNTS) {
        tally->small[count]++;
        return true;
    }
    return LIST_PUSH(arena, &tally->large, count);
}

void tally_record(struct context *context, const struct indexed_file *file,
                  const struct indexed_record *record, struct tallies *tallies)
{
    struct reader counters = record->counters;
    struct reader first = counters;
    if (file->version >= PSEUDO_COUNTS_SINCE && read_u64(&first) >= SMALLEST_PSEUDO_COUNT) {
        return;
    }
    const bool skips_all_ones =
        file->version >= SKIPS_ALL_ONES_SINCE && file->version < PSEUDO_COUNTS_SINCE;
    const bool is_cs =
        file->version >= SEPARATE_CS_SINCE && (record->hash & CONTEXT_SENSITIVE_HASH_BIT);
    struct tally *tally = &tallies->of[is_cs ? SUMMARY_CONTEXT_SENSITIVE : SUMMARY_PLAIN];
    tally->fields[SUMMARY_FUNCTIONS]++;
    for (bool is_first = true; counters.left > 0; is_first = false) {
        const uint64_t count = read_u64(&counters);
        if (!(skips_all_ones && count == UINT64_MAX) &&
            !tally_count(&context->scratch, tally, count, is_first)) {
            return;
        }
    }
}

static bool absorb(struct arena *arena, struct tally *tally, const struct tally *other)
{
    for (int field = 0; field < SUMMARY_FIELD_COUNT; field++) {
        if (field >= SUMMARY_MAX_ENTRY_COUNT && field <= SUMMARY_MAX_INNER_COUNT) {
            raise_to(&tally->fields[field], other->fields[field]);
        } else {
            tally->fields[field] += other->fields[field];
        }
    }
    for (size_t count = 0; count < SMALL_COUNTS; count++) {
        tally->small[count] += other->small[count];
    }
    for (size_t i = 0; i < other->large.count; i++) {
        if (!LIST_PUSH(arena, &tally->large, other->large.items[i])) {
            return false;
        }
    }
    return true;
}

void check_cutoffs(struct context *context, const struct summary_view *summary)
{
    uint64_t previous = 0;
    uint64_t previous_at = summary->offset + 8;
    struct reader entries = summary->entries;
    for (uint64_t index = 0; entries.left > 0; index++) {
        struct reader entry = read_span(&entries, SUMMARY_ENTRY_SIZE);
        const uint64_t offset = entry.offset;
        const uint64_t cutoff = read_u64(&entry);
        if (cutoff < previous || cutoff > CUTOFF_SCALE) {
            now_at_item(context, 1, "entries", index);
            report(context, RULE_INSTR_CUTOFF_ORDER, offset, "a cutoff is %ju; expected %ju to %d",
                   cutoff, previous, CUTOFF_SCALE);
            return;
        }
        previous = cutoff;
        previous_at = offset;
    }
    if (previous < CUTOFF_FOR_COLD) {
        report(context, RULE_INSTR_LAST_CUTOFF, previous_at,
               "the cutoffs end at %ju; expected at least %d", previous, CUTOFF_FOR_COLD);
    }
}

/* Takes the tallied counts from the largest down, all equal ones at once. */
struct descent {
    const struct tally *tally;
    size_t large_left;
    size_t small_left;
    uint64_t sum;
    uint64_t last_count;
    uint64_t taken;
};

static bool descend(struct descent *descent)
{
    const struct tally *tally = descent->tally;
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

static int compare_counts(const void *left, const void *right)
{
    return compare_u64(*(const uint64_t *)left, *(const uint64_t *)right);
}

static bool check_word(struct context *context, struct reader *stored, const char *name,
                       uint64_t expected)
{
    const uint64_t offset = stored->offset;
    const uint64_t found = read_u64(stored);
    if (found != expected) {
        report(context, RULE_INSTR_SUMMARY_MISMATCH, offset,
               "the %s is given as %ju, but the records make it %ju", name, found, expected);
    }
    return found == expected;
}

static void check_summary_matches(struct context *context, const struct summary_view *summary,
                                  struct tally *tally)
{
    static const char *const names[SUMMARY_FIELD_COUNT] = {
        "number of functions", "number of counters",        "largest first counter",
        "largest counter",     "largest non-first counter", "sum of the counters"};

    now_at(context, 0, summary->key);
    struct reader fields = summary->fields;
    for (int field = 0; field < SUMMARY_FIELD_COUNT; field++) {
        if (!check_word(context, &fields, names[field], tally->fields[field])) {
            return;
        }
    }

    LIST_SORT(&tally->large, compare_counts);
    const uint64_t total = tally->fields[SUMMARY_TOTAL_COUNT];
    struct descent descent = {tally, tally->large.count, SMALL_COUNTS, 0, 0, 0};
    struct reader entries = summary->entries;
    for (uint64_t index = 0; entries.left > 0; index++) {
        const uint64_t cutoff = read_u64(&entries);
        const uint64_t share =
            total / CUTOFF_SCALE * cutoff + total % CUTOFF_SCALE * cutoff / CUTOFF_SCALE;
        while (descent.sum < share && descend(&descent)) {
        }
        now_at_item(context, 1, "entries", index);
        if (!check_word(context, &entries, "cutoff's minimum count", descent.last_count) ||
            !check_word(context, &entries, "cutoff's number of counters", descent.taken)) {
            return;
        }
    }
}

void check_summaries_match(struct context *context, const struct indexed_file *file,
                           struct tallies *tallies)
{
    struct tally *plain = &tallies->of[SUMMARY_PLAIN];
    if (file->version < INDEXED_SUMMARY_SINCE) {
        struct reader field =
            reader_from(file_reader(context), indexed_field_offset(INDEXED_MAX_ENTRY_COUNT));
        now_at(context, 0, "header");
        check_word(context, &field, "largest first counter",
                   plain->fields[SUMMARY_MAX_ENTRY_COUNT]);
        return;
    }

    struct reader fields = file->summaries[SUMMARY_PLAIN].fields;
    const bool counted_together = file->version == SEPARATE_CS_SINCE && file->summary_count == 1 &&
                                  read_u64(&fields) != plain->fields[SUMMARY_FUNCTIONS];
    if (counted_together &&
        !absorb(&context->scratch, plain, &tallies->of[SUMMARY_CONTEXT_SENSITIVE])) {
        return;
    }
    for (size_t i = 0; i < file->summary_count; i++) {
        check_summary_matches(context, &file->summaries[i], &tallies->of[i]);
    }
}
