/* An input together with what its check found. Once the check has ended nothing changes either, so
 * every later operation starts from the same facts. */
#ifndef LIB_CHECK_CHECKED_H
#define LIB_CHECK_CHECKED_H

#include "codecs/base/cache.h"
#include "lib/check/operation.h"
#include "lib/families/registry.h"

struct checked;

/* Where the profile of a result is: in a file, a part of a binary, a dump or a sum. */
struct source {
    /* Fills a zeroed model of the result's family, in the context's arena. */
    bool (*load)(const struct checked *checked, struct context *context, void *model);
    const char *name;  /* in reports, in place of a format's; may be NULL */
    const char *title; /* completes "the file is"; NULL for a profile */
    bool shows_output; /* having had no check, it shows that of the file that was last made of it */
};

#define DUMP_FORMAT_NAME "cbor"

/* It points into itself, so it must not move. */
struct checked {
    struct settings settings;
    struct input input;
    struct operation check;

    /* The first two are NULL if it holds no known profile; the third also if no file holds it. */
    const struct source *source;
    const struct family *family;
    const struct format *format;
    const struct container *container; /* NULL unless it is a binary */
    const void *held;     /* for the source: what the validator of a part has read, or the sum */
    struct origin origin; /* only for an input that is well formed */
    uint64_t expansion;   /* what the check found it to become in LLVM */

    accident_undoer *mend; /* set if that makes the damaged input sound, and loses nothing */

    /* Where the input was read whole from a source. It does not count against the check's budget.
     */
    struct budget copy_budget;
    struct arena copy;

    /* For a binary that profiles are held against. */
    const struct binary *binary;
    struct cache_token *token;
    LIST(struct operation *) part_checks;

    bool is_idle; /* a shard without counts, which is excused as one of many */
    bool was_matched;
    struct match match;
};

/* A check is checked_begin, any one of the functions that follow it, and checked_end. */
void checked_begin(struct checked *checked, struct input input,
                   const struct profcheck_options *options);

/* A profile or a binary, in memory or in pieces. */
void check_anything(struct checked *checked);

/* Only a binary, in pieces. */
void check_binary_file(struct checked *checked);

/* The same for one that profiles are to be held against, which need not have any part. */
void open_for_matching(struct checked *checked);

/* A CBOR dump in memory. */
void check_dump(struct checked *checked);

void checked_end(struct checked *checked);
void checked_release(struct checked *checked);

/* Holds a well-formed file against binaries, before checked_end: add each, and then match. A
 * binary is NULL if it could not be read. */
void add_candidate(struct checked *checked, const struct binary *binary, const char *path,
                   size_t index);
void match_with_candidates(struct checked *checked);

/* Among many, a raw shard may have no counts, as that of a library that was never called, or no
 * functions. Whether all are so is for the run to say. */
void excuse_idle_shard(struct checked *checked);

/* Whether a well-formed file holds another kind of profile than options.expect. That is then the
 * cause of whatever a match would find. */
bool is_of_other_kind(const struct checked *checked);

/* Holds a well-formed file against options.expect, after any match. */
void check_expectation(struct checked *checked);

/* See profcheck_expected_name. */
const char *expected_name(unsigned kind);

/* A whole check of bytes that were made from another input, under the same limits. It does not
 * look for root causes. The caller releases `trial`. */
void check_trial(const struct checked *source, struct bytes file, unsigned llvm,
                 struct checked *trial);

/* The same for a file that stands in for the source in a merge, which is also asked for its shapes,
 * and held against the source's binaries if `matches`. */
void check_substitute(const struct checked *source, struct bytes file, bool matches,
                      struct checked *substitute);

static inline const struct context *check_of(const struct checked *checked)
{
    return &checked->check.context;
}

static inline bool is_well_formed(const struct checked *checked)
{
    return check_of(checked)->findings.verdict <= PROFCHECK_INCOMPATIBLE;
}

static inline bool is_valid(const struct checked *checked)
{
    return checked->format && check_of(checked)->findings.verdict == PROFCHECK_VALID;
}

/* Whether the input is damaged in a way that a target with `salvage` may get over. */
bool needs_salvage(const struct checked *checked);

/* Begins another operation on the input. */
void begin_operation_on(const struct checked *checked, struct operation *operation);

/* False, with a finding, for a binary that was opened without what a model needs. */
MUST_USE bool expect_loadable(const struct checked *checked, struct context *context);

/* Whether only the profiled program can say what the counts or addresses of the file belong to. */
bool needs_binary(const struct checked *checked);

/* False, with a finding, for a profile that needs its binary and was checked without. */
MUST_USE bool expect_binary(const struct checked *checked, struct context *context);

/* Decodes a well-formed input into its family's model, in `arena`. The work is charged to the
 * context's operation. NULL when its budget is exhausted. */
void *load_model(const struct checked *checked, const struct context *context, struct arena *arena);

#endif
