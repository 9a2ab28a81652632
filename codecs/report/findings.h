/* What is wrong with a file, and where. A clean file formats nothing: the place being checked is
 * kept as a few numbers, which become text only in a finding. */
#ifndef CODECS_REPORT_FINDINGS_H
#define CODECS_REPORT_FINDINGS_H

#include "codecs/base/arena.h"
#include "codecs/report/rules.h"

#include <assert.h>

/* Messages print uint64_t with %ju and %jx. */
static_assert(sizeof(uintmax_t) == sizeof(uint64_t), "uintmax_t must be 64 bits wide");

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
};

/* Inflated bytes get offsets past the end of the file, so that any place is one number. */
struct inflated_range {
    uint64_t start;
    uint64_t file_offset;
};

struct findings {
    enum profcheck_verdict verdict;
    struct path path;
    LIST(struct stored_finding *) listed;
    uint64_t max_listed;
    uint64_t omitted;
    uint8_t warnings_listed[RULE_COUNT];
    bool muted; /* for a second pass over a file that is already judged */

    /* What ended the work early. It has its own room, since memory may be what ran out. */
    struct stored_finding ending;

    /* How far the first error's evidence reaches, for telling whether a zeroed tail caused it. */
    uint64_t first_error_reach;

    LIST(struct inflated_range) inflated;
    uint64_t inflated_size;
};

/* Sets one level of the path, and drops the levels below it. */
static inline void path_item(struct path *path, size_t level, const char *label, uint64_t index)
{
    path->steps[level].label = label;
    path->steps[level].index = index;
    path->depth = level + 1;
    path->function = NULL;
}

/* Records a finding. Does nothing once the budget is exhausted: a check that could not finish
 * proves nothing. */
__attribute__((format(printf, 4, 5), cold)) void report(struct context *context, enum rule rule,
                                                        uint64_t offset, const char *format, ...);

/* Says that the error about to be reported may stem from any byte before `end`. */
void suspect_bytes_until(struct context *context, uint64_t end);

/* Says that the error about to be reported stands whatever bytes the file ends in. */
static inline void suspect_no_tail(struct context *context)
{
    suspect_bytes_until(context, 1);
}

/* Records what ended the work early, such as a limit. Needs no memory. */
__attribute__((format(printf, 3, 4))) void report_ending(struct context *context, enum rule rule,
                                                         const char *format, ...);

/* Forgets all findings, when they turn out to be symptoms of one cause. */
void findings_withdraw(struct findings *findings);

/* Lets a conversion be tried, and its findings be taken back. */
struct findings_mark {
    enum profcheck_verdict verdict;
    size_t count;
    struct stored_finding *last; /* a worse one may take its place */
    uint64_t omitted;
    uint8_t warnings_listed[RULE_COUNT];
};

struct findings_mark mark_findings(const struct findings *findings);
void rewind_findings(struct findings *findings, const struct findings_mark *mark);

const struct profcheck_finding *finding_at(const struct findings *findings, size_t index);

/* The offset to give to `size` bytes inflated from `file_offset`. */
uint64_t place_inflated(struct context *context, uint64_t file_offset, uint64_t size);

#endif
