/* Does this profile belong to this binary? */
#ifndef VALIDATORS_MATCH_MATCH_H
#define VALIDATORS_MATCH_MATCH_H

#include "codecs/object/object.h"

/* One part of a binary, such as its probes. Each is checked by itself, so that a fault in one
 * matters only to the profiles that need that part. */
struct binary_part {
    const char *format;
    const void *index; /* what its validator gathered; NULL after a fault */
    const struct profcheck_finding *fault;
};

/* A binary that profiles are held against. Threads share it, so nothing here changes it. */
struct binary {
    struct object_identity identity;
    LIST(struct binary_part) parts;
};

enum { MAX_STALE_LISTED = 5 };

/* One profile held against one binary. Its findings go to the context of the profile's check. */
struct match {
    struct context *context;
    const struct binary *binary;
    bool limit_stale;
    double max_stale_percent;

    struct profcheck_comparison comparison;
    LIST(struct profcheck_stale_function) stale_functions; /* in the kept arena */
};

/* The index of the binary's part of that format, which is empty if the binary lacks the part. NULL,
 * with a finding, if the part cannot be used. */
const void *find_binary_part(const struct match *match, const char *format);

/* For a profile that lists the programs that it is from. */
void match_build_ids(struct match *match);

/* The share that is stale or absent. */
static inline double percent_unusable(const struct profcheck_share *share)
{
    return share->total > 0
               ? 100 * ((double)share->stale + (double)share->absent) / (double)share->total
               : 0;
}

#endif
