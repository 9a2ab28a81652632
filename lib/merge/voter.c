#include "lib/merge/voter.h"

#include "lib/check/advice.h"

static struct merge_class class_of(const struct checked *file, enum merger merger)
{
    const struct merge_ops *ops = &file->family->merge;
    if (ops->class_of) {
        return ops->class_of(file->format, &check_of(file)->facts);
    }
    return (struct merge_class){.family = merger == MERGED_BY_PROFCHECK && ops->sum ? file->family
                                                                                    : NULL};
}

void disregard_marks(struct voter *voter)
{
    for (size_t i = 0; voter->family && i < voter->family->merge.trait_count; i++) {
        const struct merge_trait *trait = &voter->family->merge.traits[i];
        voter->traits &= trait->is_llvm_option ? ~trait->flag : UINT64_MAX;
    }
}

struct voter voter_of(const struct checked *file, enum merger merger)
{
    const struct context *check = check_of(file);
    const struct merge_class sort = file->format ? class_of(file, merger) : (struct merge_class){0};
    struct voter voter = {.family = sort.family, .readers = ALL_RELEASES};
    if (!sort.family) {
        return voter;
    }
    const struct merge_ops *ops = &sort.family->merge;
    for (const struct merge_trait *trait = ops->traits; trait < ops->traits + ops->trait_count;
         trait++) {
        voter.traits |= check->facts.flags & trait->flag;
    }
    if (merger == MERGED_BY_LLVM) {
        disregard_marks(&voter);
    }
    /* llvm-profdata drops a guest that already is a section of its host's format. */
    voter.is_guest = ops->host && (merger == MERGED_BY_PROFCHECK || !file->format->guest);
    voter.is_blank = check->facts.is_empty && voter.traits == 0 && sort.family == file->family &&
                     (merger == MERGED_BY_PROFCHECK || sort.records == RECORDS_IN_RAW_FILE);
    if (merger == MERGED_BY_LLVM) {
        const unsigned wanted = check->compatibility.wanted;
        voter.records = sort.records;
        voter.readers =
            check->compatibility.readers & (wanted != 0 ? RELEASES(wanted, wanted) : ALL_RELEASES);
        voter.lone_feature = check->facts.lone_feature;
        voter.family = voter.readers != 0 ? voter.family : NULL;
    }
    return voter;
}

bool is_same_voter(const struct voter *a, const struct voter *b)
{
    return a->family == b->family && a->traits == b->traits && a->records == b->records &&
           a->is_guest == b->is_guest && a->is_blank == b->is_blank && a->readers == b->readers &&
           a->lone_feature == b->lone_feature;
}

static release_set mergers_of(const struct voter *voter, bool is_alone)
{
    return voter->readers &
           (voter->lone_feature && !is_alone ? voter->lone_feature->readers : ALL_RELEASES);
}

static bool could_be_guest(const struct voter *guest, const struct voter *host)
{
    return guest->is_guest && guest->family->merge.host == host->family;
}

static bool joins_as_guest(const struct voter *guest, const struct voter *host)
{
    return could_be_guest(guest, host) && (host->traits & host->family->merge.traits[0].flag);
}

/* The first trait of its family in which the voter differs from the standard, or NULL. */
static const struct merge_trait *other_trait(const struct voter *voter,
                                             const struct voter *standard)
{
    const struct merge_ops *ops = &voter->family->merge;
    for (size_t i = 0; i < ops->trait_count; i++) {
        if ((voter->traits ^ standard->traits) & ops->traits[i].flag) {
            return &ops->traits[i];
        }
    }
    return NULL;
}

/* Whether llvm-profdata finds the records of both. Only in a raw file does a binary change that. */
static bool finds_records(enum record_source a, enum record_source b)
{
    return a == b || a == RECORDS_IN_FILE || b == RECORDS_IN_FILE;
}

static bool is_of_kind(const struct voter *voter, const struct voter *standard)
{
    return joins_as_guest(voter, standard) || joins_as_guest(standard, voter) ||
           (voter->family == standard->family &&
            (voter->is_blank || standard->is_blank || !other_trait(voter, standard)) &&
            finds_records(voter->records, standard->records));
}

bool meets_standard(const struct voter *voter, const struct voter *standard, bool is_alone)
{
    return (mergers_of(voter, is_alone) & (standard->family ? standard->readers : ALL_RELEASES)) !=
               0 &&
           (!standard->family || is_of_kind(voter, standard));
}

struct voter standard_with(const struct voter *standard, const struct voter *voter, bool is_alone)
{
    const bool is_replaced =
        !standard->family || standard->is_blank || joins_as_guest(standard, voter);
    struct voter joined = is_replaced ? *voter : *standard;
    joined.readers =
        mergers_of(voter, is_alone) & (standard->family ? standard->readers : ALL_RELEASES);
    if (joined.family == voter->family) {
        joined.records = joined.records != RECORDS_IN_FILE ? joined.records : standard->records;
        joined.records = joined.records != RECORDS_IN_FILE ? joined.records : voter->records;
        joined.is_guest &= voter->is_guest;
    }
    return joined;
}

/* Lets every voter join that can, in order. Gives the number of files that did. */
static uint64_t gather(struct voter *standard, const struct votes *votes, size_t count,
                       bool is_alone)
{
    uint64_t files = 0;
    for (const struct votes *vote = votes; vote < votes + count; vote++) {
        if (vote->files > 0 && meets_standard(&vote->voter, standard, is_alone)) {
            *standard = standard_with(standard, &vote->voter, is_alone);
            files += vote->files;
        }
    }
    return files;
}

struct voter majority_of(const struct votes *votes, size_t count, bool is_alone)
{
    struct voter majority = {0};
    uint64_t most = 0;
    for (const struct votes *vote = votes; vote < votes + count; vote++) {
        for (release_set left = vote->files > 0 ? mergers_of(&vote->voter, is_alone) : 0;
             left != 0;) {
            struct voter standard = vote->voter;
            standard.readers = RELEASES(newest_release(left), newest_release(left));
            left &= ~standard.readers;
            const uint64_t files = gather(&standard, votes, count, is_alone);
            majority = files > most ? standard : majority;
            most = files > most ? files : most;
        }
    }
    return majority;
}

static void report_kind(struct context *context, uint64_t offset, const char *own,
                        const char *usual)
{
    report(context, RULE_MERGE_KIND, offset, "the file has %s; the majority has %s", own, usual);
}

static void report_other_kind(struct context *context, uint64_t offset, const struct voter *voter,
                              const struct voter *standard)
{
    static const char *const places[] = {
        [RECORDS_IN_RAW_FILE] = "no need for a binary",
        [RECORDS_IN_BINARY] = "its records in sections of the binary",
        [RECORDS_IN_DEBUG_INFO] = "its records in the binary's debug info",
    };
    if (could_be_guest(voter, standard)) {
        const struct merge_trait *needed = standard->family->merge.traits;
        report(context, RULE_MERGE_FAMILY, 0,
               "the file holds %s data, which goes only with %s; the majority has %s",
               voter->family->title, needed->with, needed->without);
    } else if (voter->family != standard->family) {
        report(context, RULE_MERGE_FAMILY, 0, "the file holds %s data; the majority holds %s data",
               voter->family->title, standard->family->title);
    } else if (other_trait(voter, standard)) {
        const struct merge_trait *trait = other_trait(voter, standard);
        const bool has_it = (voter->traits & trait->flag) != 0;
        report_kind(context, offset, has_it ? trait->with : trait->without,
                    has_it ? trait->without : trait->with);
    } else {
        report_kind(context, offset, places[voter->records], places[standard->records]);
    }
}

void report_outvoted(const struct checked *file, struct context *context, const struct voter *voter,
                     const struct voter *standard)
{
    const uint64_t offset = class_of(file, MERGED_BY_PROFCHECK).flags_offset;
    const release_set readers =
        voter->readers & (standard->family ? standard->readers : ALL_RELEASES);
    if (standard->family && !is_of_kind(voter, standard)) {
        report_other_kind(context, offset, voter, standard);
    } else if (readers != 0) {
        report(context, RULE_MERGE_ONLY_ALONE, 0, "LLVM %u does not merge %s with other files",
               newest_release(readers), voter->lone_feature->name);
    } else {
        report(context, RULE_MERGE_VERSION, offset,
               "LLVM %u reads the majority, but not this file; LLVM %u reads this one",
               newest_release(standard->readers), newest_release(voter->readers));
        improve_hints(file, context, newest_release(standard->readers));
    }
}
