#include "validators/sample/summary.h"

static bool check_shares(struct context *context, const struct sample_summary *stated)
{
    uint64_t previous = 0;
    uint64_t previous_at = stated->cutoff_count_offset;
    now_at(context, 0, "summary");
    for (size_t i = 0; i < stated->cutoffs.count; i++) {
        const struct sample_cutoff *cutoff = &stated->cutoffs.items[i];
        now_at_item(context, 1, "cutoffs", i);
        if (cutoff->share < previous || cutoff->share > CUTOFF_SCALE) {
            report_range(context, RULE_SAMPLE_CUTOFF_ORDER,
                         (struct suspects){cutoff->offset, cutoff->end},
                         "a cutoff is %" PRIu64 "; expected %" PRIu64 " to %d", cutoff->share,
                         previous, CUTOFF_SCALE);
            return false;
        }
        previous = cutoff->share;
        previous_at = cutoff->offset;
    }
    if (previous < CUTOFF_FOR_COLD) {
        report(context, RULE_SAMPLE_LAST_CUTOFF, previous_at,
               "the cutoffs end at %" PRIu64 "; expected at least %d", previous, CUTOFF_FOR_COLD);
    }
    return previous >= CUTOFF_FOR_COLD;
}

bool recount_init(struct context *context, const struct sample_summary *stated,
                  struct recount *recount)
{
    const size_t count = stated->cutoffs.count;
    *recount = (struct recount){
        .stated = stated,
        .minimums = arena_alloc(context->arena, count, sizeof *recount->minimums),
        .cutoffs_sound = check_shares(context, stated),
    };
    for (int scope = 0; scope < LINE_SCOPE_COUNT; scope++) {
        recount->bands[scope] = arena_alloc(context->arena, count + 1, sizeof(struct band));
    }
    if (context->budget->exhausted) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        recount->minimums[i] = stated->cutoffs.items[i].min_count;
    }
    sort_items(recount->minimums, count, sizeof *recount->minimums, compare_numbers);
    return true;
}

/* The number of minimums that are at most `count`. */
static size_t band_of(const struct recount *recount, uint64_t count)
{
    size_t low = 0;
    for (size_t left = recount->stated->cutoffs.count; left > 0; left /= 2) {
        low += recount->minimums[low + left / 2] <= count ? left - left / 2 : 0;
    }
    return low;
}

void recount_function(struct recount *recount, uint64_t head)
{
    uint64_t *fields = recount->fields[IN_FUNCTION];
    fields[SAMPLE_NUM_FUNCTIONS]++;
    keep_larger(&fields[SAMPLE_MAX_FUNCTION_COUNT], head);
}

void recount_lines(struct recount *recount, enum line_scope scope, uint64_t count, uint64_t lines)
{
    uint64_t *fields = recount->fields[scope];
    fields[SAMPLE_NUM_COUNTS] += lines;
    keep_larger(&fields[SAMPLE_MAX_COUNT], count);
    recount->wrapped |= __builtin_add_overflow(fields[SAMPLE_TOTAL_COUNT], count * lines,
                                               &fields[SAMPLE_TOTAL_COUNT]);

    const size_t index = band_of(recount, count);
    struct band *band = &recount->bands[scope][index];
    band->lines += lines;
    band->sum += count * lines;
    band->at_minimum += index > 0 && recount->minimums[index - 1] == count ? lines : 0;
}

static void recount_small_lines(struct recount *recount)
{
    for (enum line_scope scope = 0; scope < LINE_SCOPE_COUNT; scope++) {
        for (size_t count = 0; count < SMALL_COUNTS; count++) {
            if (recount->small[scope][count] > 0) {
                recount_lines(recount, scope, count, recount->small[scope][count]);
                recount->small[scope][count] = 0;
            }
        }
    }
}

bool recount_falls_short(struct recount *recount)
{
    recount_small_lines(recount);
    const uint64_t *stated = recount->stated->fields;
    const uint64_t *own = recount->fields[IN_FUNCTION];
    const uint64_t *inlined = recount->fields[IN_INLINEE];
    const bool all_lines_seen =
        own[SAMPLE_NUM_COUNTS] + inlined[SAMPLE_NUM_COUNTS] == stated[SAMPLE_NUM_COUNTS] &&
        own[SAMPLE_TOTAL_COUNT] + inlined[SAMPLE_TOTAL_COUNT] == stated[SAMPLE_TOTAL_COUNT];
    return own[SAMPLE_NUM_FUNCTIONS] < stated[SAMPLE_NUM_FUNCTIONS] &&
           own[SAMPLE_NUM_COUNTS] < stated[SAMPLE_NUM_COUNTS] && !all_lines_seen;
}

/* Makes each scope include those before it, and each band's lines and sum those above it. */
static void accumulate(struct recount *recount)
{
    const size_t top = recount->stated->cutoffs.count;
    for (int scope = 1; scope < LINE_SCOPE_COUNT; scope++) {
        uint64_t *fields = recount->fields[scope];
        const uint64_t *inner = recount->fields[scope - 1];
        recount->wrapped |= __builtin_add_overflow(
            fields[SAMPLE_TOTAL_COUNT], inner[SAMPLE_TOTAL_COUNT], &fields[SAMPLE_TOTAL_COUNT]);
        keep_larger(&fields[SAMPLE_MAX_COUNT], inner[SAMPLE_MAX_COUNT]);
        fields[SAMPLE_MAX_FUNCTION_COUNT] = inner[SAMPLE_MAX_FUNCTION_COUNT];
        fields[SAMPLE_NUM_COUNTS] += inner[SAMPLE_NUM_COUNTS];
        fields[SAMPLE_NUM_FUNCTIONS] = inner[SAMPLE_NUM_FUNCTIONS];
        for (size_t i = 0; i <= top; i++) {
            recount->bands[scope][i].lines += recount->bands[scope - 1][i].lines;
            recount->bands[scope][i].sum += recount->bands[scope - 1][i].sum;
            recount->bands[scope][i].at_minimum += recount->bands[scope - 1][i].at_minimum;
        }
    }
    for (int scope = 0; scope < LINE_SCOPE_COUNT; scope++) {
        for (size_t i = top; i > 0; i--) {
            recount->bands[scope][i - 1].lines += recount->bands[scope][i].lines;
            recount->bands[scope][i - 1].sum += recount->bands[scope][i].sum;
        }
    }
}

/* The scope that the writer must have used, going by one field. */
static enum line_scope scope_by(const struct recount *recount, enum sample_summary_field field)
{
    for (enum line_scope scope = 0; scope < LINE_SCOPE_COUNT; scope++) {
        if (recount->fields[scope][field] == recount->stated->fields[field]) {
            return scope;
        }
    }
    return IN_INLINEE;
}

static bool check_field(struct context *context, const struct recount *recount,
                        enum line_scope scope, enum sample_summary_field field)
{
    const uint64_t stated = recount->stated->fields[field];
    const uint64_t found = recount->fields[scope][field];
    if (stated != found) {
        report(context, RULE_SAMPLE_SUMMARY_MISMATCH, recount->stated->offsets[field],
               "%s is given as %" PRIu64 ", but the functions make it %" PRIu64,
               sample_summary_field_names[field], stated, found);
    }
    return stated == found;
}

/* The minimum is the count at which the hottest lines first reach the cutoff's share. */
static bool check_cutoff(struct context *context, const struct recount *recount,
                         enum line_scope scope, const struct sample_cutoff *cutoff)
{
    const uint64_t share = share_of(recount->fields[scope][SAMPLE_TOTAL_COUNT], cutoff->share);
    const struct band *band = &recount->bands[scope][band_of(recount, cutoff->min_count)];
    const uint64_t sum_above = band->sum - band->at_minimum * cutoff->min_count;
    if (share == 0 ? cutoff->min_count != 0 : band->sum < share || sum_above >= share) {
        report(context, RULE_SAMPLE_SUMMARY_MISMATCH, cutoff->offset,
               "cutoff %" PRIu64 " is given the minimum count %" PRIu64
               ", but the functions make it %s",
               cutoff->share, cutoff->min_count,
               share > 0 && sum_above >= share ? "higher" : "lower");
        return false;
    }
    const uint64_t lines = share == 0 ? 0 : band->lines;
    if (lines != cutoff->lines) {
        report(context, RULE_SAMPLE_SUMMARY_MISMATCH, cutoff->offset,
               "cutoff %" PRIu64 " is given %" PRIu64 " lines, but the functions make it %" PRIu64,
               cutoff->share, cutoff->lines, lines);
    }
    return lines == cutoff->lines;
}

void check_recount(struct context *context, struct recount *recount, bool has_contexts)
{
    recount_small_lines(recount);
    accumulate(recount);
    now_at(context, 0, "summary");
    if (has_contexts) {
        /* Merging stops at 2^64-1, where the sum here wraps. */
        if (!recount->wrapped) {
            check_field(context, recount, scope_by(recount, SAMPLE_TOTAL_COUNT),
                        SAMPLE_TOTAL_COUNT);
        }
        return;
    }
    const enum line_scope scope = scope_by(recount, SAMPLE_NUM_COUNTS);
    for (enum sample_summary_field field = 0; field < SAMPLE_SUMMARY_FIELD_COUNT; field++) {
        if (!check_field(context, recount, scope, field)) {
            return;
        }
    }
    const bool comparable = recount->cutoffs_sound && !recount->wrapped;
    for (size_t i = 0; comparable && i < recount->stated->cutoffs.count; i++) {
        now_at_item(context, 1, "cutoffs", i);
        if (!check_cutoff(context, recount, scope, &recount->stated->cutoffs.items[i])) {
            return;
        }
    }
}
