#include "codecs/report/summing.h"

static void note(struct summing *summing, enum rule rule, const char *what, struct bytes name)
{
    for (size_t i = 0; i < summing->notes.count; i++) {
        if (strcmp(summing->notes.items[i].what, what) == 0) {
            summing->notes.items[i].count++;
            return;
        }
    }
    struct sum_note fresh = {.rule = rule, .what = what, .count = 1};
    if (name.size > 0) {
        fresh.first = mark_name(name);
    }
    if (rule == RULE_MERGE_LEFT_OUT && summing->input_path) {
        escape_text(fresh.input, sizeof fresh.input, bytes_of_string(summing->input_path));
    }
    (void)LIST_PUSH(summing->arena, &summing->notes, fresh);
}

bool expect_real_count(struct context *context, uint64_t count)
{
    /* It takes more than two years at a billion a second. */
    const bool is_real =
        count <= UINT64_C(1) << 56 || is_ignored(context, RULE_INSTR_COUNTER_SUSPICIOUS);
    if (!is_real) {
        report(context, RULE_MERGE_SUSPECT, 0,
               "a count is %" PRIu64 "; no run reaches more than 2^56", count);
    }
    return is_real;
}

void note_saturation(struct summing *summing, struct bytes name)
{
    note(summing, RULE_MERGE_SATURATED, "sums stopped at the largest count that a file can hold",
         name);
}

void note_left_out(struct summing *summing, const char *what, struct bytes name)
{
    note(summing, RULE_MERGE_LEFT_OUT, what, name);
}

void report_sum_notes(struct context *context, const struct summing *summing)
{
    for (size_t i = 0; i < summing->notes.count; i++) {
        const struct sum_note *entry = &summing->notes.items[i];
        report(context, entry->rule, 0, "%s%s (%" PRIu64 "%s%s)%s%s",
               entry->rule == RULE_MERGE_LEFT_OUT ? "the merge leaves out " : "", entry->what,
               entry->count, entry->first.text[0] != '\0' ? ", the first in " : "",
               entry->first.text, entry->input[0] != '\0' ? ", first from " : "", entry->input);
    }
}
