#include "validators/instr/summary.h"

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
            report(context, RULE_INSTR_CUTOFF_ORDER, offset,
                   "a cutoff is %" PRIu64 "; expected %" PRIu64 " to %d", cutoff, previous,
                   CUTOFF_SCALE);
            return;
        }
        previous = cutoff;
        previous_at = offset;
    }
    if (previous < CUTOFF_FOR_COLD) {
        report(context, RULE_INSTR_LAST_CUTOFF, previous_at,
               "the cutoffs end at %" PRIu64 "; expected at least %d", previous, CUTOFF_FOR_COLD);
    }
}

static bool check_word(struct context *context, struct reader *stored, const char *name,
                       uint64_t expected)
{
    const uint64_t offset = stored->offset;
    const uint64_t found = read_u64(stored);
    if (found != expected) {
        report(context, RULE_INSTR_SUMMARY_MISMATCH, offset,
               "the %s is given as %" PRIu64 ", but the records make it %" PRIu64, name, found,
               expected);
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

    struct cutoff_search cutoff_search = begin_cutoff_search(&tally->counts);
    struct reader entries = summary->entries;
    for (uint64_t index = 0; entries.left > 0; index++) {
        search_until(&cutoff_search,
                     share_of(tally->fields[SUMMARY_TOTAL_BLOCK_COUNT], read_u64(&entries)));
        now_at_item(context, 1, "entries", index);
        if (!check_word(context, &entries, "cutoff's minimum count", cutoff_search.last_count) ||
            !check_word(context, &entries, "cutoff's number of counters", cutoff_search.taken)) {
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
            reader_from(file_reader(context), indexed_field_offset(INDEXED_MAX_FUNCTION_COUNT));
        now_at(context, 0, "header");
        check_word(context, &field, "largest first counter",
                   plain->fields[SUMMARY_MAX_FUNCTION_COUNT]);
        return;
    }

    struct reader fields = file->summaries[SUMMARY_PLAIN].fields;
    const bool counted_together = file->version == SEPARATE_CS_SINCE && file->summary_count == 1 &&
                                  read_u64(&fields) != plain->fields[SUMMARY_TOTAL_NUM_FUNCTIONS];
    if (counted_together && !tally_together(context->arena, tallies)) {
        return;
    }
    for (size_t i = 0; i < file->summary_count; i++) {
        check_summary_matches(context, &file->summaries[i], &tallies->of[i]);
    }
}
