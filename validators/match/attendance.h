/* Which binaries the profiles of a run came from, and what the run as a whole loses of them. */
#ifndef VALIDATORS_MATCH_ATTENDANCE_H
#define VALIDATORS_MATCH_ATTENDANCE_H

#include "validators/match/match.h"

struct attendee {
    uint64_t accepted; /* profiles that came from it */
    bool has_refused;
};

struct lost_in_run {
    struct lost_function function;
    uint64_t profiles;     /* that lose it */
    uint64_t last_profile; /* by its number among the binary's, since one may list it twice */
};

/* The caller sets the context, options and candidates of `match`, as for each profile of the run.
 */
struct attendance {
    struct match match;
    struct attendee *attendees; /* one for each candidate */
    bool has_accepted[COMPARED_PART_COUNT];
    LIST(struct lost_in_run) lost;
    struct key_map lost_by_key;
};

/* Passes over a profile that was held against other binaries than the run's. */
void note_attendance(struct attendance *attendance, const struct match *profile, bool is_accepted);

void report_attendance(const struct attendance *attendance);

#endif
