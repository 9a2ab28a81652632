/* Does this profile belong to these binaries? */
#ifndef VALIDATORS_MATCH_MATCH_H
#define VALIDATORS_MATCH_MATCH_H

#include "codecs/base/interner.h"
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

/* What a match has compared the functions of. */
enum compared_part { COMPARED_NO_PART, COMPARED_COUNTERS, COMPARED_PROBES, COMPARED_PART_COUNT };

/* A function of a binary that a coverage report would lack, or show as never run by mistake. */
struct lost_function {
    size_t candidate;
    uint64_t key; /* see struct reported_function */
};

typedef LIST(struct lost_function) lost_function_list;

/* One profile held against the binaries. Its findings go to the context of the profile's check,
 * and the lists are in the kept arena. */
struct match {
    struct context *context;
    const struct profcheck_options *options;
    LIST(struct candidate) candidates;

    struct interner found_ids; /* the profile's that some binary has; lasts until the check ends */
    size_t unknown_id_count;   /* the others */
    bool has_same_id;

    enum compared_part part;
    bool is_partial;         /* some of the profile could not be compared */
    bool lacks_records;      /* the profile has no functions, though its binary does */
    lost_function_list lost; /* only if --max-stale has measured a coverage report */

    const struct loaded_program *program;  /* set if a raw MemProf profile can be symbolised */
    const struct debug_obstacle *obstacle; /* to reading debug information that is needed */

    struct profcheck_comparison comparison;
    LIST(struct profcheck_stale_function) stale_functions;
    LIST(struct profcheck_matched_binary) matched;
    LIST(const char *) build_ids;
};

/* These come before and after a family's own comparison. */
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

/* Whether the id is the profile's, and some binary has it. */
bool is_found_id(const struct match *match, struct bytes id);

/* The first few of the profile's ids that no binary has, and where the first is. */
struct unknown_ids {
    char text[MESSAGE_SIZE / 2];
    uint64_t place;
};

struct unknown_ids list_unknown_ids(const struct match *match);

/* For a profile that has nothing else to compare. */
void match_build_ids(struct match *match);

/* `candidate` is the binary that the profile is most like, or NULL. */
void report_other_build_id(const struct match *match, const struct candidate *candidate);

/* How many stale functions are to be listed. */
size_t stale_list_size(const struct match *match);

/* Adds to the list of stale functions, unless that is full. The name may be empty. */
void list_stale_function(struct match *match, struct bytes name,
                         struct profcheck_stale_function function);

/* For the end of a message. */
struct remark {
    char text[MESSAGE_SIZE / 2 + NAME_ROOM];
};

/* Such as "0.003%": a share above 0 does not show as 0, nor one below 100 as 100. */
struct percent_text {
    char text[24];
};

struct percent_text percent_text(double percent);

/* Reports the shares in the comparison, with `remark` after them. `unit` is what the profile
 * counts, and `loss` the percentage that --max-stale bounds. Returns the rule that it cited. */
enum rule report_staleness(const struct match *match, const char *unit, double loss,
                           const char *remark);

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
    return match->options->limit_stale && percent > match->options->max_stale_percent;
}

#endif
