/* Does this profile belong to these binaries? */
#ifndef VALIDATORS_MATCH_MATCH_H
#define VALIDATORS_MATCH_MATCH_H

#include "codecs/object/instrumented.h"

/* One part of a binary, such as its probes. Each is checked by itself, so that a fault in one
 * matters only to the profiles that need that part. */
struct binary_part {
    const char *format;
    const void *index; /* what its validator gathered for each object; NULL after a fault */
    const struct profcheck_finding *fault;
};

/* A binary that profiles are held against. Threads share it, so nothing here changes it. */
struct binary {
    const struct object_file *file;
    const struct object_identity *identities; /* one for each object */
    LIST(struct binary_part) parts;           /* those that it has */
    struct debug_reader *debug_reader;        /* has a lock of its own; NULL unless it is linked */
    enum continuous_mode continuous;
};

/* How a binary's build id stands to the profile's. */
enum id_relation { ID_MISSING, ID_SAME, ID_OTHER };

/* A binary that the profile may be from. */
struct candidate {
    const struct binary *binary;
    const char *path;
    size_t index; /* among those that the caller gave */
    enum id_relation relation;
    struct bytes build_id; /* the one that is the same, or else its first */
    bool belongs;
    bool has_mapping;
};

enum { MAX_STALE_LISTED = 5 };

/* One profile held against the binaries. Its findings go to the context of the profile's check,
 * and the lists are in the kept arena. */
struct match {
    struct context *context;
    LIST(struct candidate) candidates;
    bool limit_stale;
    double max_stale_percent;

    bool has_same_id;      /* in some binary */
    bool has_id_elsewhere; /* the profile has an id that no binary has */

    const struct loaded_program *program;  /* set if a raw MemProf profile can be symbolised */
    const struct debug_obstacle *obstacle; /* to reading debug information that is needed */

    struct profcheck_comparison comparison;
    LIST(struct profcheck_stale_function) stale_functions;
    LIST(struct profcheck_matched_binary) matched;
    LIST(const char *) build_ids;
};

/* These come before and after a family's own comparison. There is at least one candidate. */
void match_begin(struct match *match);
void match_end(struct match *match);

/* NULL if the binary lacks that part. */
const struct binary_part *find_binary_part(const struct candidate *candidate, const char *format);

/* For a part with a fault. */
void report_unusable(const struct match *match, const struct candidate *candidate,
                     const struct binary_part *part);

/* "the binary", with its path if there are several. */
struct binary_title {
    char text[160];
};

struct binary_title title_of(const struct match *match, const struct candidate *candidate);

size_t count_with_relation(const struct match *match, enum id_relation relation);

/* For a profile that has nothing else to compare. */
void match_build_ids(struct match *match);

/* `candidate` is the binary that the profile is most like, or NULL. */
void report_other_build_id(const struct match *match, const struct candidate *candidate);

/* Adds to the list of stale functions, unless that is full. The name may be empty. */
void list_stale_function(struct match *match, struct bytes name,
                         struct profcheck_stale_function function);

/* Reports the shares in the comparison, of which `percent` counts against --max-stale. `unit` is
 * what the profile counts. */
void report_staleness(const struct match *match, double percent, const char *unit);

static inline double percent_of(double part, uint64_t total)
{
    return total > 0 ? 100 * part / (double)total : 0;
}

/* The share that is stale or absent. */
static inline double percent_unusable(const struct profcheck_share *share)
{
    return percent_of((double)share->stale + (double)share->absent, share->total);
}

static inline bool is_too_stale(const struct match *match, double percent)
{
    return match->limit_stale && percent > match->max_stale_percent;
}

#endif
