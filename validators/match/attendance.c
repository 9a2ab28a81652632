#include "validators/match/attendance.h"

#include "codecs/report/escape.h"
#include "validators/match/pairing.h"
#include "validators/match/report_loss.h"
#include "validators/probe/validate.h"

static void note_lost(struct attendance *attendance, struct lost_function function)
{
    struct context *context = attendance->match.context;
    const uint64_t key = scatter_widely(function.key, context->hash_seed) + function.candidate;
    const size_t index = key_map_add(&attendance->lost_by_key, key, attendance->lost.count);
    const uint64_t profile = attendance->attendees[function.candidate].accepted;
    if (index < attendance->lost.count) {
        struct lost_in_run *lost = &attendance->lost.items[index];
        lost->profiles += lost->last_profile != profile;
        lost->last_profile = profile;
    } else {
        (void)LIST_PUSH(context->arena, &attendance->lost,
                        (struct lost_in_run){function, 1, profile});
    }
}

void note_attendance(struct attendance *attendance, const struct match *profile, bool is_accepted)
{
    struct context *context = attendance->match.context;
    const size_t count = attendance->match.candidates.count;
    if (!attendance->attendees) {
        attendance->attendees = arena_alloc(context->arena, count, sizeof *attendance->attendees);
        attendance->lost_by_key = key_map_in(context->arena, context->hash_seed);
    }
    if (!attendance->attendees || profile->candidates.count != count) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const bool belongs = profile->candidates.items[i].belongs;
        attendance->attendees[i].accepted += belongs && is_accepted;
        attendance->attendees[i].has_refused |= belongs && !is_accepted;
    }
    attendance->has_accepted[profile->part] |= is_accepted;
    for (size_t i = 0; is_accepted && i < profile->lost.count; i++) {
        note_lost(attendance, profile->lost.items[i]);
    }
}

/* With debug-info correlation a program has counters, but no records. Without a build id it may be
 * the stripped half of one that ran. */
static bool has_bare_counters(const struct binary *binary)
{
    return binary->identities[0].build_id.size > 0 &&
           file_stores_role(binary->file, ROLE_COUNTERS) &&
           linked_range_of(&binary->file->objects.items[0], ROLE_COUNTERS).size > 0;
}

/* Whether it is a program or library with functions of the kind that the run's profiles count. */
static bool is_expected(const struct attendance *attendance, const struct candidate *candidate)
{
    const struct object_file *file = candidate->binary->file;
    const struct binary_part *counters = instrumented_part(candidate);
    if (file->objects.count == 0 || file->objects.items[0].is_relocatable ||
        file->container->kind == CONTAINER_COVMAPPING) {
        return false;
    }
    const bool has_counters = has_functions(candidate) || (counters && counters->fault) ||
                              has_bare_counters(candidate->binary);
    return (attendance->has_accepted[COMPARED_COUNTERS] && has_counters) ||
           (attendance->has_accepted[COMPARED_PROBES] &&
            find_binary_part(candidate, PROBE_FORMAT_NAME));
}

/* What a missing profile held cannot be known, so it passes no bound, unless the user has said that
 * binaries need not run. */
static void report_absentee(const struct match *match, const struct candidate *candidate,
                            const struct attendee *attendee)
{
    const bool is_error =
        match->options->limit_stale && !is_ignored(match->context, RULE_BINARY_NO_PROFILE);
    report(match->context, is_error ? RULE_BINARY_LOST_PROFILE : RULE_BINARY_NO_PROFILE, 0,
           "no profile came from %s%s%s",
           candidate->path ? quote(bytes_of_string(candidate->path)).text : "the binary",
           attendee->has_refused ? " but those that were refused" : "",
           is_error ? ", so --max-stale cannot bound the loss" : "");
}

/* Files with one build id are one binary. */
static void report_absentees(const struct attendance *attendance)
{
    const struct match *match = &attendance->match;
    struct interner seen = interner_in(match->context->arena, match->context->hash_seed);
    for (size_t i = 0; i < match->candidates.count; i++) {
        if (attendance->attendees[i].accepted > 0) {
            (void)intern(&seen, match->candidates.items[i].binary->identities[0].build_id);
        }
    }
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        const struct bytes id = candidate->binary->identities[0].build_id;
        const size_t next = seen.strings.count;
        if (attendance->attendees[i].accepted == 0 && is_expected(attendance, candidate) &&
            (id.size == 0 || intern(&seen, id) == next)) {
            report_absentee(match, candidate, &attendance->attendees[i]);
        }
    }
}

/* If each profile keeps a bound on the counts, so does their sum. A bound on the functions is not
 * kept so: programs that share most of theirs may each lose others. A function is lost to the sum
 * if every profile of its binary loses it. */
static void bound_report(const struct attendance *attendance)
{
    const struct match *match = &attendance->match;
    struct report_loss loss = report_loss_in(match->context);
    for (size_t i = 0; i < attendance->lost.count; i++) {
        const struct lost_in_run *lost = &attendance->lost.items[i];
        if (lost->profiles >= attendance->attendees[lost->function.candidate].accepted) {
            key_map_add(&loss.lost, lost->function.key, 0);
        }
    }
    for (size_t i = 0; loss.lost.count > 0 && i < match->candidates.count; i++) {
        if (attendance->attendees[i].accepted > 0) {
            count_reported(&loss, &match->candidates.items[i]);
        }
    }
    const double percent = percent_of((double)loss.lost.count, loss.functions.count);
    if (is_too_stale(match, percent)) {
        report(
            match->context, RULE_BINARY_TOO_STALE, 0,
            "each profile keeps the bound, but a coverage report of all would lose %zu of its %zu "
            "functions (%s); --max-stale allows %g%%",
            loss.lost.count, loss.functions.count, percent_text(percent).text,
            match->options->max_stale_percent);
    }
}

void report_attendance(const struct attendance *attendance)
{
    if (attendance->attendees) {
        report_absentees(attendance);
        bound_report(attendance);
    }
}
