#include "validators/instr/raw_counters.h"

#include "codecs/base/scans.h"

/* On Windows the section starts just after a one-byte marker, 7 bytes before the first counter. */
enum { WINDOWS_SKEW = 7 };

static void check_large_count(struct context *context, uint64_t count, uint64_t offset)
{
    if (count > RAW_LARGEST_COUNT) {
        report(context, RULE_INSTR_COUNTER_TOO_LARGE, offset,
               "a counter is 0x%016" PRIx64 "; expected at most 2^56", count);
    } else {
        check_plausible_count(context, count, false, offset);
    }
}

static inline void check_counts(struct context *context, struct reader counters,
                                struct totals *totals)
{
    const uint64_t largest = largest_u64(counters);
    totals->counters += counters.left / 8;
    keep_larger(&totals->max_count, largest);
    while (largest >= SMALLEST_SUSPECT && counters.left >= 8) {
        const uint64_t count = read_u64(&counters);
        if (count >= SMALLEST_SUSPECT) {
            check_large_count(context, count, counters.offset - 8);
        }
    }
}

static void count_coverage(struct reader counters, struct totals *totals)
{
    totals->counters += counters.left;
    keep_larger(&totals->max_count,
                totals->max_count == 0 && bytes_contain(reader_bytes(counters), 0));
}

static void check_alignment(struct context *context, const struct raw_profile *profile,
                            const struct raw_record *record)
{
    const uint64_t skew =
        (record->field[RECORD_COUNTER_PTR] - profile->header[HEADER_COUNTERS_DELTA]) % 8;
    const bool from_windows = skew == WINDOWS_SKEW && profile->header[HEADER_NAMES_DELTA] % 2 == 1;
    if (skew != 0 && !from_windows) {
        report(context, RULE_INSTR_COUNTER_ALIGNMENT,
               raw_record_offset(profile, record, RECORD_COUNTER_PTR),
               "the counters start %" PRIu64 " bytes into a counter; expected 0", skew);
    }
}

void check_record_counters(struct context *context, const struct raw_profile *profile,
                           const struct raw_record *record, struct totals *totals)
{
    if (profile->flags & FLAG_BYTE_COVERAGE) {
        count_coverage(record->counters, totals);
    } else if (record->counters.left > 0) {
        check_alignment(context, profile, record);
        check_counts(context, record->counters, totals);
    }
}

void check_counter_run(struct context *context, const struct raw_profile *profile,
                       struct reader counters, struct totals *totals)
{
    if (profile->flags & FLAG_BYTE_COVERAGE) {
        count_coverage(counters, totals);
    } else {
        check_counts(context, counters, totals);
    }
}

static bool all_counts_possible(struct reader counters)
{
    return largest_u64(counters) <= RAW_LARGEST_COUNT;
}

void check_detached_counters(struct context *context, const struct raw_profile *profile,
                             struct totals *totals)
{
    struct reader counters = profile->sections[RAW_COUNTERS];
    if (profile->flags & FLAG_TEMPORAL) {
        /* Only the binary can tell counters from timestamps. */
        return;
    }
    if (profile->flags & FLAG_BYTE_COVERAGE) {
        count_coverage(counters, totals);
        return;
    }
    /* No field shows that a profile correlated through its binary is from Windows. */
    struct reader skewed = counters;
    if (!(profile->flags & FLAG_DEBUG_INFO) && reader_is_zeros(read_span(&skewed, WINDOWS_SKEW)) &&
        reader_trailing_zeros(skewed) > 0 && !all_counts_possible(counters) &&
        all_counts_possible(skewed)) {
        counters = skewed;
    }
    check_counts(context, counters, totals);
}
