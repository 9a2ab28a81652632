/* Which files llvm-profdata merge can take together. It refuses few mixtures. In most it takes
 * the union of the files' flags, so that one file relabels all the others, or it skips a file
 * without a word. regress/llvm/test_merge_llvm.py shows each. */
#include "codecs/instr/flags.h"
#include "codecs/sample/item.h"
#include "lib/api/result.h"

/* A kind is a release_set in its low half, and these in its high half. */
#define TRAIT(bit) (UINT64_C(1) << (32 + (bit)))
#define INSTRUMENTATION TRAIT(0)
#define MEMPROF TRAIT(1)
#define SAMPLES TRAIT(2)
#define IR_LEVEL TRAIT(3)
#define BYTE_COVERAGE TRAIT(4)
#define ENTRIES_ONLY TRAIT(5)
#define ENTRY_FIRST TRAIT(6)
#define LOOP_ENTRIES TRAIT(7)
#define NEEDS_BINARY TRAIT(8)
#define NEEDS_DEBUG_INFO TRAIT(9)
#define CONTEXTS TRAIT(10)
#define PROBES TRAIT(11)
#define FS_DISCRIMINATORS TRAIT(12)
#define HASHED_NAMES TRAIT(13)
/* Not a difference in itself: a file that is not raw is read the same with or without a binary. */
#define RAW TRAIT(14)

#define READERS (TRAIT(0) - 1)
#define FAMILIES (INSTRUMENTATION | MEMPROF | SAMPLES)

static_assert(ALL_RELEASES <= READERS, "the releases must fit half of a kind");

/* Context-sensitive counters and temporal traces are not here: they merge soundly with plain
 * counts. The first difference in this order is the one reported. */
static const struct difference {
    profcheck_kind trait;
    profcheck_kind family;
    uint64_t flag; /* of that family */
    const char *with;
    const char *without;
} differences[] = {
    {IR_LEVEL, INSTRUMENTATION, FLAG_IR, "IR-level counters", "front-end counters"},
    {BYTE_COVERAGE, INSTRUMENTATION, FLAG_BYTE_COVERAGE, "one-byte coverage", "counts"},
    {ENTRIES_ONLY, INSTRUMENTATION, FLAG_ENTRIES_ONLY, "coverage of function entries",
     "coverage of blocks"},
    {ENTRY_FIRST, INSTRUMENTATION, FLAG_ENTRY_FIRST, "the entry count first",
     "no separate entry count"},
    {LOOP_ENTRIES, INSTRUMENTATION, FLAG_LOOP_ENTRIES, "loop-entry counters",
     "no loop-entry counters"},
    {NEEDS_BINARY, 0, 0, "a need for the profiled binary", "no need for a binary"},
    {NEEDS_DEBUG_INFO, INSTRUMENTATION, FLAG_DEBUG_INFO, "its records in debug info",
     "its records in sections of the binary"},
    {CONTEXTS, SAMPLES, SAMPLE_CONTEXTS, "calling contexts", "no calling contexts"},
    {PROBES, SAMPLES, SAMPLE_PROBES, "samples of pseudo probes", "samples of lines"},
    {FS_DISCRIMINATORS, SAMPLES, SAMPLE_FS_DISCRIMINATORS, "flow-sensitive discriminators",
     "plain discriminators"},
    {HASHED_NAMES, SAMPLES, SAMPLE_HASHED_NAMES, "MD5 names", "plain names"},
};

static bool format_starts_with(const profcheck_result *result, const char *prefix)
{
    return strncmp(result->format->name, prefix, strlen(prefix)) == 0;
}

static profcheck_kind family_of(const profcheck_result *result)
{
    if (format_starts_with(result, "instr-")) {
        const uint64_t flags = result->context.description.flags;
        return (flags & FLAG_MEMPROF) && !(flags & FLAG_IR) ? MEMPROF : INSTRUMENTATION;
    }
    if (format_starts_with(result, "memprof-")) {
        return MEMPROF;
    }
    return format_starts_with(result, "sample-") ? SAMPLES : 0;
}

profcheck_kind profcheck_kind_of(const profcheck_result *result)
{
    const struct context *context = &result->context;
    const release_set readers = context->compatibility.readers;
    const profcheck_kind family =
        profcheck_verdict(result) == PROFCHECK_VALID && readers != 0 ? family_of(result) : 0;
    if (family == 0) {
        return 0;
    }
    const unsigned wanted = context->compatibility.wanted;
    profcheck_kind kind = family | (wanted != 0 ? RELEASES(wanted, wanted) : readers);
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        if (differences[i].family == family && (context->description.flags & differences[i].flag)) {
            kind |= differences[i].trait;
        }
    }
    if (result->format == &memprof_raw_format || context->description.needs_binary) {
        return kind | RAW | NEEDS_BINARY;
    }
    /* Where only a part is correlated with debug info, the other records are read by themselves. */
    return (kind & ~NEEDS_DEBUG_INFO) | (result->format == &instr_raw_format ? RAW : 0);
}

static profcheck_kind traits_of(profcheck_kind kind)
{
    return kind & ~(READERS | RAW);
}

static uint64_t files_like(profcheck_kind candidate, const struct profcheck_vote *votes,
                           size_t count)
{
    uint64_t files = 0;
    for (const struct profcheck_vote *vote = votes; vote < votes + count; vote++) {
        if (traits_of(vote->kind) == traits_of(candidate) && (vote->kind & candidate & READERS)) {
            files += vote->files;
        }
    }
    return files;
}

profcheck_kind profcheck_majority(const struct profcheck_vote *votes, size_t count)
{
    profcheck_kind majority = 0;
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        for (unsigned major = PROFCHECK_NEWEST_LLVM; major >= PROFCHECK_OLDEST_LLVM; major--) {
            const profcheck_kind candidate = traits_of(votes[i].kind) | RELEASES(major, major);
            const uint64_t files =
                votes[i].kind & candidate & READERS ? files_like(candidate, votes, count) : 0;
            if (files > most) {
                most = files;
                majority = candidate;
            }
        }
    }
    return majority;
}

static profcheck_kind conflicts(profcheck_kind kind, profcheck_kind majority)
{
    const profcheck_kind harmless = kind & RAW ? 0 : NEEDS_BINARY | NEEDS_DEBUG_INFO;
    return traits_of(kind ^ majority) & ~harmless;
}

bool profcheck_merges_with(profcheck_kind kind, profcheck_kind majority)
{
    return conflicts(kind, majority) == 0 && (kind & majority & READERS) != 0;
}

static const char *family_name(profcheck_kind kind)
{
    if (kind & INSTRUMENTATION) {
        return "instrumentation";
    }
    return kind & MEMPROF ? "MemProf" : "sample";
}

static void report_conflict(profcheck_result *result, profcheck_kind kind, profcheck_kind majority)
{
    struct context *context = &result->context;
    const profcheck_kind conflicting = conflicts(kind, majority);
    if (conflicting & FAMILIES) {
        report(context, RULE_MERGE_FAMILY, 0, "the file holds %s data; the majority holds %s data",
               family_name(kind), family_name(majority));
        return;
    }
    const bool has_version_word = (kind & INSTRUMENTATION) && !result->format->is_text;
    const uint64_t offset = has_version_word ? VERSION_WORD_OFFSET : 0;
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        const struct difference *difference = &differences[i];
        if (conflicting & difference->trait) {
            const bool has_it = (kind & difference->trait) != 0;
            report(context, RULE_MERGE_KIND, offset, "the file has %s; the majority has %s",
                   has_it ? difference->with : difference->without,
                   has_it ? difference->without : difference->with);
            return;
        }
    }
    report(context, RULE_MERGE_VERSION, offset,
           "LLVM %d reads the majority, but not this file; LLVM %d reads this one",
           63 - __builtin_clzll(majority & READERS), 63 - __builtin_clzll(kind & READERS));
}

void profcheck_require_merge(profcheck_result *result, profcheck_kind majority)
{
    const profcheck_kind kind = profcheck_kind_of(result);
    if (profcheck_verdict(result) != PROFCHECK_VALID || profcheck_merges_with(kind, majority)) {
        return;
    }
    if (kind == 0) {
        report(&result->context, RULE_MERGE_FAMILY, 0, "llvm-profdata does not merge this %s file",
               result->format->name);
    } else if ((majority & READERS) == 0) {
        report(&result->context, RULE_MERGE_FAMILY, 0, "there is no majority to merge with");
    } else {
        report_conflict(result, kind, majority);
    }
    end_operation(result);
}
