/* What is wrong with a file, and where. A clean file formats nothing: the place being checked is
 * kept as a few numbers, which become text only in a finding. */
#ifndef CODECS_REPORT_FINDINGS_H
#define CODECS_REPORT_FINDINGS_H

#include "codecs/base/arena.h"
#include "codecs/report/names.h"
#include "codecs/report/rules.h"

#include <assert.h>
#include <inttypes.h>

struct context;

enum { MAX_PATH_DEPTH = 6, WHERE_SIZE = 160, MESSAGE_SIZE = 512 };

#define NOT_AN_ITEM UINT64_MAX

/* The place being checked, such as profiles[0]/records[3]. */
struct path {
    struct {
        const char *label;
        uint64_t index;
    } steps[MAX_PATH_DEPTH];
    size_t depth;
    const struct bytes *function; /* named in messages, unless NULL or empty */
    struct bytes function_copy;
};

struct stored_finding {
    struct profcheck_finding finding;
    char where[WHERE_SIZE];
    char message[MESSAGE_SIZE];
    const char *marked_message; /* as it was reported: see mark_name */
};

/* Inflated bytes get offsets past the end of the file, so that any place is one number. */
struct inflated_range {
    uint64_t start;
    uint64_t file_offset;
};

/* Which findings to list. */
struct listing_policy {
    uint64_t max_listed; /* 0 keeps only the verdict */
    const bool *ignored; /* by rule; may be NULL */
    bool stops_at_error; /* by exhausting the budget, where only a sound input is of interest */
    profcheck_demangler *demangle; /* may be NULL */
};

struct findings {
    struct listing_policy policy;
    enum profcheck_verdict verdict;
    LIST(struct stored_finding *) listed;
    uint64_t omitted;
    uint8_t warnings_listed[RULE_COUNT];

    /* What ended the work early. It has its own room, since memory may be what ran out. */
    struct stored_finding ending;

    /* How far the first error's evidence reaches, for telling whether a zeroed tail caused it. */
    uint64_t first_error_reach;

    LIST(struct inflated_range) inflated;
    uint64_t inflated_size;
};

/* The bytes that may be at fault for a finding. It is reported at `offset`. Whether a zeroed tail
 * of the file explains it depends on `end`, before which its cause must lie. */
struct suspects {
    uint64_t offset;
    uint64_t end;
};

/* For `end`: only the field at the offset; and no zeros at the end of the file, however many. */
enum { ONLY_THIS_FIELD = 0, NOT_THE_TAIL = 1 };

/* Records a finding. Does nothing once the budget is exhausted: a check that could not finish
 * proves nothing. */
__attribute__((format(printf, 4, 5), cold)) void report_range(struct context *context,
                                                              enum rule rule,
                                                              struct suspects suspects,
                                                              const char *format, ...);

/* The same for a fault in the field at `offset`. */
#define report(context, rule, offset, ...) \
    report_range(context, rule, (struct suspects){offset, ONLY_THIS_FIELD}, __VA_ARGS__)

/* Records what ended the work early, such as a limit. Needs no memory. */
__attribute__((format(printf, 3, 4))) void report_ending(struct context *context, enum rule rule,
                                                         const char *format, ...);

/* Gives another hint to the finding that was just reported under that rule. */
void replace_hint(struct context *context, enum rule rule, const char *hint);

/* Forgets all findings, when they turn out to be symptoms of one cause. */
void findings_withdraw(struct findings *findings);

/* Adds the findings of another pass, whose memory must last as long as the context's. */
void adopt_findings(struct context *context, const struct findings *other);

/* The message of a finding, for use in another one. */
const char *message_to_repeat(const struct profcheck_finding *finding);

/* Reports for the whole file what a check of another file has found. */
void repeat_finding(struct context *context, const struct profcheck_finding *finding);
void repeat_findings(struct context *context, const struct findings *other);

/* The first finding that has the worst verdict. NULL if that is valid. */
const struct profcheck_finding *first_error(const struct findings *findings);

static inline bool cites_rule(const struct profcheck_finding *finding, enum rule rule)
{
    return finding->rule == &rule_catalogue[rule];
}

/* The listed findings, then the ending. NULL past the last. */
const struct profcheck_finding *finding_at(const struct findings *findings, size_t index);

/* The offset to give to `size` bytes inflated from `file_offset`. */
uint64_t place_inflated(struct context *context, uint64_t file_offset, uint64_t size);

#endif
