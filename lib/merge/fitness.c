#include "lib/merge/fitness.h"

/* Compressed samples, the densest of real profiles, expand about 190 times. */
enum { REAL_EXPANSION_PER_BYTE = 256, REAL_EXPANSION = 1 << 20 };

/* The limit on one file's expansion leaves no room for a second such file. */
enum { MOST_EXPANSION_PER_BYTE = 1024, MOST_EXPANSION = 64 << 20 };

static uint64_t expansion_beyond(const struct checked *file, uint64_t base, uint64_t per_byte)
{
    const uint64_t allowed = base + per_byte * file->input.size;
    return file->expansion > allowed ? file->expansion - allowed : 0;
}

uint8_t strain_of(const struct checked *file)
{
    const uint64_t excess = expansion_beyond(file, REAL_EXPANSION, REAL_EXPANSION_PER_BYTE);
    return excess > 0 ? (uint8_t)(64 - __builtin_clzll(excess)) : 0;
}

void report_too_costly(const struct checked *file, struct context *context)
{
    report(context, RULE_MERGE_TOO_COSTLY, 0,
           "the file's %" PRIu64 " bytes expand to %" PRIu64
           " units, too many to share a merge with others",
           file->input.size, file->expansion);
}

bool is_fit_to_merge(const struct checked *file, struct context *context, const struct voter *voter,
                     enum merger merger)
{
    const struct facts *facts = &check_of(file)->facts;
    if (!voter->family) {
        report(context, RULE_MERGE_FAMILY, 0, "%s does not merge this %s file",
               merger == MERGED_BY_LLVM ? "llvm-profdata" : "profcheck",
               file->format ? file->format->name : file->family->title);
    } else if (facts->spoils_merge) {
        report(context, RULE_MERGE_SUSPECT, 0, "an overwritten counter would spoil the merge");
    } else if (file->settings.options.max_expansion == 0 &&
               expansion_beyond(file, MOST_EXPANSION, MOST_EXPANSION_PER_BYTE) > 0) {
        report_too_costly(file, context);
    } else {
        return expect_real_count(context, facts->largest_count);
    }
    return false;
}

bool is_fit_for_format(struct context *context, const struct voter *voter,
                       const struct format *format)
{
    const bool fits = voter->family->merge.sum == format->family->merge.sum;
    if (!fits) {
        report(context, RULE_MERGE_FAMILY, 0, "the file holds %s data; the merge is of %s data",
               voter->family->title, format->family->title);
    }
    return fits;
}
