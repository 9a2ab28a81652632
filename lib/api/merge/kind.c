/* Which files llvm-profdata merge can take together. It refuses few mixtures. In most it takes
 * the union of the files' flags, so that one file relabels all the others, or it skips a file
 * without a word. regress/llvm/test_merge_llvm.py shows each. */
#include "lib/api/merge/kind.h"

#include "lib/check/advice.h"

/* A kind is a release_set in its low half. Its high half has the traits of its family, then the
 * bits below, and then the family's place in the registry, counted from 1. */
#define READERS UINT64_C(0xffffffff)
#define TRAIT(index) (UINT64_C(1) << (32 + (index)))
enum { MAX_TRAITS = 16, FAMILY_SHIFT = 56 };
#define NEEDS_BINARY TRAIT(MAX_TRAITS)
#define NEEDS_DEBUG_INFO TRAIT(MAX_TRAITS + 1)
/* Not a difference in itself: a file that is not raw is read the same with or without a binary. */
#define RAW TRAIT(MAX_TRAITS + 2)
/* Nor is this: the file can also join the files of its family's host. */
#define GUEST TRAIT(MAX_TRAITS + 3)

static_assert(ALL_RELEASES <= READERS, "the releases must fit half of a kind");

static struct merge_class merge_kind_of(const struct checked *checked)
{
    const struct family *family = checked->format->family;
    return family && family->merge.kind
               ? family->merge.kind(checked->format, &check_of(checked)->facts)
               : (struct merge_class){0};
}

/* Our own merge also takes families that llvm-profdata does not, and every record is in the file.
 */
static struct merge_class own_kind_of(const struct checked *checked)
{
    const struct family *family = checked->format->family;
    if (family && family->merge.kind) {
        family = merge_kind_of(checked).family;
    }
    return (struct merge_class){.family = family && family->merge.sum ? family : NULL};
}

const struct checked *subject_of(const profcheck_result *result)
{
    const struct checked *subject = result->is_prepared ? result->mergeable : &result->checked;
    return subject && subject->format && check_of(subject)->findings.verdict == PROFCHECK_VALID &&
                   result->requirement.context.findings.verdict == PROFCHECK_VALID
               ? subject
               : NULL;
}

struct context *begin_requirement(profcheck_result *result, const struct checked *subject)
{
    /* Until it refuses, it has no findings that a caller could point at. */
    operation_release(&result->requirement);
    begin_operation_on(subject, &result->requirement);
    return &result->requirement.context;
}

const struct family *family_of(profcheck_kind kind)
{
    return family_at((size_t)(kind >> FAMILY_SHIFT) - 1);
}

static profcheck_kind pack(struct merge_class kind, uint64_t flags)
{
    static const profcheck_kind sources[] = {
        [RECORDS_IN_FILE] = 0,
        [RECORDS_IN_RAW_FILE] = RAW,
        [RECORDS_IN_BINARY] = RAW | NEEDS_BINARY,
        [RECORDS_IN_DEBUG_INFO] = RAW | NEEDS_BINARY | NEEDS_DEBUG_INFO,
    };
    profcheck_kind packed = sources[kind.records];
    while (family_of(packed) != kind.family) {
        packed += UINT64_C(1) << FAMILY_SHIFT;
    }
    assert(kind.family->merge.trait_count <= MAX_TRAITS);
    for (size_t i = 0; i < kind.family->merge.trait_count; i++) {
        packed |= flags & kind.family->merge.traits[i].flag ? TRAIT(i) : 0;
    }
    return packed;
}

profcheck_kind profcheck_kind_of(const profcheck_result *result)
{
    const struct checked *subject = subject_of(result);
    if (!subject || check_of(subject)->facts.spoils_merge) {
        return 0;
    }
    const struct context *check = check_of(subject);
    const unsigned wanted = check->compatibility.wanted;
    const struct merge_class kind =
        result->is_prepared ? own_kind_of(subject) : merge_kind_of(subject);
    release_set readers = check->compatibility.readers;
    if (result->is_prepared) {
        readers = ALL_RELEASES;
    } else if (wanted != 0) {
        readers &= RELEASES(wanted, wanted);
    }
    if (!kind.family || readers == 0) {
        return 0;
    }
    /* llvm-profdata drops a guest that already is a section of its host's format. */
    const bool is_guest =
        kind.family->merge.host && (result->is_prepared || !subject->format->guest);
    return pack(kind, check->facts.flags) | (is_guest ? GUEST : 0) | readers;
}

profcheck_kind traits_of_kind(profcheck_kind kind)
{
    return kind & ~(READERS | RAW | GUEST);
}

static bool could_be_guest(profcheck_kind kind, profcheck_kind other)
{
    return (kind & GUEST) && family_of(kind) && family_of(kind)->merge.host == family_of(other);
}

bool joins_as_guest(profcheck_kind kind, profcheck_kind other)
{
    return could_be_guest(kind, other) && (other & TRAIT(0));
}

static uint64_t files_like(profcheck_kind candidate, const struct profcheck_vote *votes,
                           size_t count)
{
    uint64_t files = 0;
    for (const struct profcheck_vote *vote = votes; vote < votes + count; vote++) {
        const bool is_like = traits_of_kind(vote->kind) == traits_of_kind(candidate) ||
                             joins_as_guest(vote->kind, candidate);
        files += is_like && (vote->kind & candidate & READERS) ? vote->files : 0;
    }
    return files;
}

profcheck_kind profcheck_majority(const struct profcheck_vote *votes, size_t count)
{
    profcheck_kind majority = 0;
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        for (unsigned major = PROFCHECK_NEWEST_LLVM; major >= PROFCHECK_OLDEST_LLVM; major--) {
            const profcheck_kind candidate = traits_of_kind(votes[i].kind) | RELEASES(major, major);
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
    if (joins_as_guest(kind, majority) || joins_as_guest(majority, kind)) {
        return 0;
    }
    const profcheck_kind harmless = kind & RAW ? 0 : NEEDS_BINARY | NEEDS_DEBUG_INFO;
    return traits_of_kind(kind ^ majority) & ~harmless;
}

bool profcheck_merges_with(profcheck_kind kind, profcheck_kind majority)
{
    return conflicts(kind, majority) == 0 && (kind & majority & READERS) != 0;
}

/* The first difference between two kinds of one family, or NULL. Sets `bit` to its bit. */
static const struct merge_trait *first_conflict(profcheck_kind kind, profcheck_kind majority,
                                                profcheck_kind *bit)
{
    static const struct merge_trait needs_binary = {0, "a need for the profiled binary",
                                                    "no need for a binary"};
    static const struct merge_trait needs_debug_info = {0, "its records in debug info",
                                                        "its records in sections of the binary"};
    const profcheck_kind conflicting = conflicts(kind, majority);
    for (size_t i = 0; i < family_of(kind)->merge.trait_count; i++) {
        *bit = TRAIT(i);
        if (conflicting & *bit) {
            return &family_of(kind)->merge.traits[i];
        }
    }
    *bit = conflicting & NEEDS_BINARY ? NEEDS_BINARY : NEEDS_DEBUG_INFO;
    if (!(conflicting & *bit)) {
        return NULL;
    }
    return *bit == NEEDS_BINARY ? &needs_binary : &needs_debug_info;
}

static void report_conflict(struct context *context, profcheck_kind kind, profcheck_kind majority,
                            uint64_t offset)
{
    if (conflicts(kind, majority) != 0 && could_be_guest(kind, majority)) {
        const struct merge_trait *needed = family_of(majority)->merge.traits;
        report(context, RULE_MERGE_FAMILY, 0,
               "the file holds %s data, which goes only with %s; the majority has %s",
               family_of(kind)->title, needed->with, needed->without);
        return;
    }
    if (conflicts(kind, majority) != 0 && family_of(kind) != family_of(majority)) {
        report(context, RULE_MERGE_FAMILY, 0, "the file holds %s data; the majority holds %s data",
               family_of(kind)->title, family_of(majority)->title);
        return;
    }
    profcheck_kind bit = 0;
    const struct merge_trait *trait = first_conflict(kind, majority, &bit);
    if (trait) {
        report(context, RULE_MERGE_KIND, offset, "the file has %s; the majority has %s",
               kind & bit ? trait->with : trait->without,
               kind & bit ? trait->without : trait->with);
    } else {
        report(context, RULE_MERGE_VERSION, offset,
               "LLVM %u reads the majority, but not this file; LLVM %u reads this one",
               newest_release(majority & READERS), newest_release(kind & READERS));
    }
}

void profcheck_require_merge(profcheck_result *result, profcheck_kind majority)
{
    const profcheck_kind kind = profcheck_kind_of(result);
    const struct checked *subject = subject_of(result);
    if (!subject || profcheck_merges_with(kind, majority)) {
        return;
    }
    struct context *context = begin_requirement(result, subject);
    if (check_of(subject)->facts.spoils_merge) {
        report(context, RULE_MERGE_SUSPECT, 0, "an overwritten counter would spoil the merge");
    } else if (kind == 0) {
        report(context, RULE_MERGE_FAMILY, 0, "%s does not merge this %s file",
               result->is_prepared ? "profcheck" : "llvm-profdata", subject->format->name);
    } else if ((majority & READERS) == 0 || !family_of(majority)) {
        report(context, RULE_MERGE_FAMILY, 0, "there is no majority to merge with");
    } else {
        report_conflict(context, kind, majority, merge_kind_of(subject).flags_offset);
        improve_hints(subject, context, newest_release(majority & READERS));
    }
    operation_end(&result->requirement);
}
