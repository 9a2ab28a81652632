/* What is wrong with a run, and with no one file of it. */
#include "lib/api/result.h"
#include "lib/api/sized.h"
#include "validators/match/attendance.h"
#include "validators/match/blank.h"
#include "validators/match/builds.h"

/* It lies in the memory of a result whose check is still going on. */
struct profcheck_run {
    profcheck_result *result;
    struct attendance attendance;
    struct builds builds;
    uint64_t accepted;
    uint64_t idle; /* of those */
};

profcheck_run *profcheck_run_new(const struct profcheck_options *options)
{
    struct profcheck_options known;
    const bool is_understood = import_sized(&known, sizeof known, options);
    /* The limits are those of each file. What a run keeps has bounds of its own. */
    known.max_memory = known.max_work = UINT64_MAX;
    profcheck_result *result = new_result((struct input){0}, &known);
    profcheck_run *run = result ? arena_alloc(&result->retired, 1, sizeof *run) : NULL;
    if (!run) {
        profcheck_free(result);
        return NULL;
    }
    struct checked *checked = &result->checked;
    struct context *context = &checked->check.context;
    context->compatibility.readers = 0;
    add_candidates_of_options(checked);
    *run = (struct profcheck_run){
        .result = result, .attendance.match = checked->match, .builds = builds_in(context)};
    run->attendance.match.context = context;
    run->attendance.match.options = &checked->settings.options;
    if (!is_understood) {
        report_unknown_field(context, "profcheck_options", options->struct_size);
    }
    return run;
}

static void note_shard(profcheck_run *run, const struct checked *shard)
{
    struct operation reading;
    begin_operation_on(shard, &reading);
    struct context quiet = context_fork_quietly(&reading.context, reading.context.arena);
    note_builds(&run->builds, &quiet, shard->settings.options.path);
    if (reading.budget.system_refused) {
        budget_allocation_failed(run->builds.context->budget);
    }
    operation_end(&reading);
    operation_release(&reading);
}

void profcheck_run_add(profcheck_run *run, const profcheck_result *result)
{
    /* What is whole of a cut file was checked in its place. */
    const struct checked *checked =
        result->substitutes.salvaged ? result->substitutes.salvaged : &result->checked;
    const bool is_accepted =
        result->substitutes.salvaged
            ? result->offer.file && !finding_at(&result->merging.context.findings, 0)
            : profcheck_verdict(result) == PROFCHECK_VALID;
    run->accepted += is_accepted;
    run->idle += is_accepted && checked->is_idle;
    if (checked->was_matched) {
        note_attendance(&run->attendance, &checked->match, is_accepted);
    } else if (is_accepted && checked->format &&
               strcmp(checked->format->name, RAW_FORMAT_NAME) == 0 &&
               !is_ignored(run->builds.context, RULE_BINARY_TWO_BUILDS)) {
        note_shard(run, checked);
    }
}

profcheck_result *profcheck_run_finish(profcheck_run *run)
{
    struct checked *checked = &run->result->checked;
    report_attendance(&run->attendance);
    if (run->idle > 0 && run->idle == run->accepted) {
        report(&checked->check.context, RULE_INSTR_ALL_ZERO, 0,
               "no shard of the run has a count above 0, so nothing ran");
    }
    checked_end(checked);
    return run->result;
}
