#include "cli/batch/batch.h"

#include "cli/batch/majority.h"
#include "cli/batch/pool.h"
#include "cli/batch/progress.h"
#include "cli/batch/summary.h"
#include "cli/io/merge_list.h"
#include "cli/io/output.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

struct batch {
    const struct arguments *arguments;
    struct batch_settings settings;
    struct terminal reports;
    bool reports_on_terminal;
    FILE *list;
    struct majority_vote vote;
    struct progress progress;
    struct summary summary;
    bool met_unreadable;
    bool broken_off; /* by a failure of ours, and a message has said so */
};

bool scratch_files_open(struct scratch_files *scratch, const struct arguments *arguments)
{
    *scratch = (struct scratch_files){0};
    if ((arguments->mergeable && !(scratch->outcomes = open_scratch_file())) ||
        (arguments->write_list && !(scratch->list = open_scratch_file()))) {
        complain_of_error("cannot make a temporary file", NULL, errno);
        return false;
    }
    return true;
}

void scratch_files_close(struct scratch_files *scratch)
{
    if (scratch->outcomes) {
        fclose(scratch->outcomes);
    }
    if (scratch->list) {
        fclose(scratch->list);
    }
}

/* Always false. */
static bool break_off(struct batch *batch, const char *problem)
{
    const int error = errno;
    progress_hide(&batch->progress);
    complain_of_error(problem, NULL, error);
    batch->broken_off = true;
    return false;
}

static bool lose_scratch_file(struct batch *batch)
{
    return break_off(batch, "cannot use a temporary file in TMPDIR");
}

static bool lose_reports(struct batch *batch)
{
    break_off(batch, "cannot write the reports");
    clearerr(batch->reports.stream); /* once is enough */
    return false;
}

/* What is done with a file's final outcome. */
static bool publish(struct batch *batch, const struct outcome *outcome)
{
    summary_add(&batch->summary, outcome);
    batch->met_unreadable |= outcome->status == EXIT_TROUBLE;
    if (outcome->report_size > 0) {
        if (batch->reports_on_terminal) {
            progress_hide(&batch->progress);
        }
        if (fwrite(outcome->report, outcome->report_size, 1, batch->reports.stream) != 1) {
            return lose_reports(batch);
        }
    }
    if (outcome->unlistable) {
        progress_hide(&batch->progress);
        complain("refused, since a list for llvm-profdata cannot name", outcome->path);
    }
    const bool is_listed = batch->list && outcome->status == EXIT_ALL_VALID && !outcome->is_binary;
    return !is_listed || merge_list_add(batch->list, outcome->path) || lose_scratch_file(batch);
}

static bool receive(struct outcome *outcome, void *state)
{
    struct batch *batch = state;
    const bool received = batch->arguments->mergeable
                              ? vote_add(&batch->vote, outcome) || lose_scratch_file(batch)
                              : publish(batch, outcome);
    progress_count(&batch->progress, outcome->status != EXIT_ALL_VALID);
    return received;
}

static void publish_against_majority(struct batch *batch)
{
    profcheck_kind majority = 0;
    bool going = vote_decide(&batch->vote, &majority) || lose_scratch_file(batch);
    for (uint64_t i = 0; going && i < batch->progress.checked; i++) {
        struct outcome outcome;
        going = vote_replay(&batch->vote, &outcome) || lose_scratch_file(batch);
        if (going) {
            hold_against_majority(&batch->settings, &outcome, majority);
            going = publish(batch, &outcome);
        }
        outcome_free(&outcome);
    }
}

static void check_all(struct batch *batch)
{
    struct paths paths;
    if (!paths_open(&paths, batch->arguments)) {
        batch->broken_off = true;
        return;
    }
    check_in_parallel(&paths, &batch->settings, receive, batch);
    progress_hide(&batch->progress);
    if (batch->arguments->mergeable && !batch->broken_off) {
        publish_against_majority(batch);
    }
    batch->broken_off |= paths.failed;
    paths_close(&paths);
    vote_free(&batch->vote);
}

static uint64_t refusals_allowed(const struct batch *batch)
{
    const struct allowance *allowance = &batch->arguments->allowance;
    return allowance->is_share ? batch->summary.files * allowance->amount / WHOLE_SHARE
                               : allowance->amount;
}

static void print_allowance(FILE *stream, const char *prefix, const struct batch *batch)
{
    const uint64_t allowed = refusals_allowed(batch);
    fprintf(stream, "%s%" PRIu64 " of %" PRIu64 " refused, %s the %" PRIu64 " allowed\n", prefix,
            batch->summary.refused, batch->summary.files,
            batch->summary.refused > allowed ? "more than" : "within", allowed);
}

static void print_ending(struct batch *batch)
{
    const struct arguments *arguments = batch->arguments;
    const bool summarises =
        arguments->format == TEXT && !arguments->quiet && batch->summary.files > 1;
    if (summarises) {
        print_summary(batch->reports, &batch->summary);
    }
    if (arguments->allowance.given && summarises) {
        print_allowance(batch->reports.stream, "", batch);
    }
    if (arguments->format == TEXT && !arguments->quiet) {
        print_binaries_without_profile(batch->reports.stream, "", batch->settings.binaries);
    } else {
        print_binaries_without_profile(stderr, "profcheck: ", batch->settings.binaries);
    }
    if (fflush(batch->reports.stream) != 0) {
        lose_reports(batch);
    }
    if (arguments->allowance.given && !summarises &&
        batch->summary.refused > refusals_allowed(batch)) {
        print_allowance(stderr, "profcheck: ", batch);
    }
}

static bool write_list(struct batch *batch)
{
    const char *path = batch->arguments->write_list;
    const int error = replace_file_from(path, batch->list);
    if (error != 0) {
        complain_of_error("cannot write", path, error);
    }
    return error == 0;
}

enum exit_status run_batch(const struct arguments *arguments, struct scratch_files scratch,
                           struct binaries *binaries)
{
    const char *list = arguments->write_list;
    FILE *stream = list && is_standard_output(list) ? stderr : stdout;
    struct batch batch = {.arguments = arguments,
                          .reports = terminal_on(stream),
                          .reports_on_terminal = isatty(fileno(stream)),
                          .list = scratch.list,
                          .vote.spool = scratch.outcomes,
                          .progress = progress_start(arguments->quiet)};
    static pthread_mutex_t shapes_lock = PTHREAD_MUTEX_INITIALIZER;
    static pthread_mutex_t heavy_lock = PTHREAD_MUTEX_INITIALIZER;
    profcheck_shapes *shapes = arguments->mergeable
                                   ? need_memory(profcheck_shapes_new(arguments->options.hash_seed))
                                   : NULL;
    batch.settings = (struct batch_settings){
        arguments, batch.reports.coloured, shapes, &shapes_lock, &heavy_lock, binaries};
    check_all(&batch);
    profcheck_shapes_free(shapes);
    if (batch.broken_off) {
        return EXIT_TROUBLE;
    }
    if (batch.summary.files == 0) {
        complain("there are no files in",
                 arguments->files_from ? arguments->files_from : arguments->operands[0]);
        return EXIT_TROUBLE;
    }
    print_ending(&batch);
    if (batch.broken_off || (list && !write_list(&batch)) || batch.met_unreadable) {
        return EXIT_TROUBLE;
    }
    return batch.summary.refused > refusals_allowed(&batch) ? EXIT_REFUSED : EXIT_ALL_VALID;
}
