/* The debug information of a binary, as a comparison gets it. */
#ifndef VALIDATORS_MATCH_DEBUG_INFO_H
#define VALIDATORS_MATCH_DEBUG_INFO_H

#include "codecs/dwarf/index.h"
#include "validators/match/match.h"

enum debug_use { DEBUG_FOR_FRAMES, DEBUG_FOR_COUNTERS, DEBUG_USE_COUNT };

/* Why sound debug information is not read, and what to do then. */
struct debug_obstacle {
    const char *reason; /* completes "the binary" */
    const char *remedy;
};

/* Exactly one is set, unless the budget is exhausted. */
struct debug_answer {
    const struct debug_survey *index; /* the start of the index for that use */
    const struct profcheck_finding *fault;
    const struct debug_obstacle *obstacle;
};

/* Builds each index of an object at most once, when it is first asked for by any thread. `budget`
 * is the asker's, which learns if the system has no memory. */
struct debug_reader {
    struct debug_answer (*read)(struct debug_reader *reader, size_t object, enum debug_use use,
                                struct budget *budget);
};

extern const struct debug_obstacle split_debug_info;

struct debug_answer read_debug_info(struct context *context, const struct candidate *candidate,
                                    size_t object, enum debug_use use);

/* Reports an obstacle under a rule that is a warning. A conversion then repeats it as an error. */
void warn_of_obstacle(struct match *match, const struct candidate *candidate, enum rule rule,
                      const struct debug_obstacle *obstacle);

/* For an answer without an index. */
void report_unread(struct match *match, const struct candidate *candidate,
                   struct debug_answer answer);

/* Refuses a conversion because of match->obstacle. */
void report_obstacle(const struct match *match, struct context *context, enum rule rule);

#endif
