#include "cli/batch/batch.h"

#include "cli/batch/majority.h"
#include "cli/batch/merging.h"
#include "cli/batch/pool.h"
#include "cli/batch/progress.h"
#include "cli/batch/reports.h"
#include "cli/batch/summary.h"
#include "cli/convert.h"
#include "cli/io/merge_list.h"
#include "cli/io/writing.h"

#include <errno.h>
#include <stdlib.h>

struct batch {
    const struct arguments *arguments;
    const struct outputs *outputs;
    struct batch_settings settings;
    struct reports reports;
    FILE *list;
    struct majority_vote vote;
    struct merging merging;
    struct progress progress;
    struct summary summary;
    bool met_unreadable;
    bool refused_own_output; /* which is also an input, and so must not be replaced */
    bool broken_off;         /* by a failure of ours, and a message has said so */
};

bool scratch_files_open(struct scratch_files *scratch, const struct arguments *arguments)
{
    *scratch = (struct scratch_files){0};
    if ((arguments->mergeable && !(scratch->outcomes = open_scratch_file())) ||
        (arguments->output_paths[LIST_FILE] && !(scratch->list = open_scratch_file())) ||
        (arguments->format == JUNIT && !(scratch->test_cases = open_scratch_file()))) {
        complain_of_error("cannot make a temporary file", NULL, errno);
        return false;
    }
    return true;
}

void scratch_files_close(struct scratch_files *scratch)
{
    FILE *const all[] = {scratch->outcomes, scratch->list, scratch->test_cases};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
        if (all[i]) {
            fclose(all[i]);
        }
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
    clearerr(batch->reports.terminal.stream); /* once is enough */
    return false;
}

/* What is done with a file's final outcome. */
static bool publish(struct batch *batch, const struct outcome *outcome)
{
    summary_add(&batch->summary, outcome);
    batch->refused_own_output |= outcome->is_own && outcome->status != EXIT_ALL_VALID;
    batch->met_unreadable |= outcome->status == EXIT_TROUBLE;
    if (outcome->report_size > 0 && batch->reports.terminal.is_screen) {
        progress_hide(&batch->progress);
    }
    if (!reports_add(&batch->reports, outcome)) {
        return lose_reports(batch);
    }
    if (outcome->unlistable) {
        progress_hide(&batch->progress);
        complain("refused, since a list for llvm-profdata cannot name", outcome->path);
    }
    const bool is_listed = batch->list && outcome->status == EXIT_ALL_VALID &&
                           outcome->verdict == PROFCHECK_VALID && !outcome->is_binary;
    return !is_listed || merge_list_add(batch->list, outcome->path, outcome->weight) ||
           lose_scratch_file(batch);
}

static bool receive(struct outcome *outcome, void *state)
{
    struct batch *batch = state;
    merging_add(&batch->merging, &batch->settings, outcome);
    const bool received = batch->arguments->mergeable
                              ? vote_add(&batch->vote, outcome) || lose_scratch_file(batch)
                              : publish(batch, outcome);
    progress_count(&batch->progress, outcome->status != EXIT_ALL_VALID);
    return received;
}

/* A file is read a second time only if it differs, if some files differ on the shape of a function,
 * or if a merge must start again. */
static void publish_against_majority(struct batch *batch)
{
    profcheck_kind majority = 0;
    bool going = vote_decide(&batch->vote, &majority) || lose_scratch_file(batch);
    profcheck_merge *merge = merging_restart_if_wrong(&batch->merging, &batch->settings, majority);
    const bool all_in_doubt = merge || !profcheck_shapes_agree(batch->settings.shapes);
    for (uint64_t i = 0; going && i < batch->progress.checked; i++) {
        struct outcome outcome;
        going = vote_replay(&batch->vote, &outcome) || lose_scratch_file(batch);
        if (going && is_candidate(&outcome) &&
            (all_in_doubt || !profcheck_merges_with(outcome.kind, majority))) {
            hold_against_majority(&batch->settings, &outcome, majority, merge);
        }
        going = going && publish(batch, &outcome);
        outcome_free(&outcome);
    }
}

static void check_all(struct batch *batch)
{
    struct paths paths;
    if (!paths_open(&paths, batch->arguments, batch->outputs)) {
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

static enum exit_status worse(enum exit_status a, enum exit_status b)
{
    return a > b ? a : b;
}

/* Takes over the sum. */
static enum exit_status write_sum(struct batch *batch, profcheck_result *sum)
{
    const enum exit_status status = write_converted_file(batch->arguments, batch->outputs, &sum);
    struct outcome outcome = outcome_of_output(&batch->settings, sum, status);
    if (batch->arguments->format == TEXT && outcome.report_size > 0 && !batch->arguments->quiet &&
        batch->summary.files > 1) {
        fputc('\n', batch->reports.terminal.stream);
    }
    const bool reported = reports_add(&batch->reports, &outcome) || lose_reports(batch);
    const enum exit_status last = reported ? outcome.status : EXIT_TROUBLE;
    outcome_free(&outcome);
    return last;
}

static void complain_of_no_files(const struct arguments *arguments)
{
    complain(arguments->included.count > 0 ? "no file matches --include in"
                                           : "there are no files in",
             arguments->files_from ? arguments->files_from : arguments->operands[0].path);
}

static enum exit_status conclude(struct batch *batch)
{
    const struct arguments *arguments = batch->arguments;
    if (batch->summary.files == 0) {
        complain_of_no_files(arguments);
        return EXIT_TROUBLE;
    }
    struct standing standings[BOUND_COUNT];
    judge_summary(&batch->summary, arguments, standings);
    reports_sum_up(&batch->reports, &batch->summary, standings, batch->settings.binaries);
    enum exit_status status = batch->met_unreadable ? EXIT_TROUBLE : EXIT_ALL_VALID;
    for (size_t i = 0; i < BOUND_COUNT; i++) {
        status = worse(status, standings[i].is_met ? EXIT_ALL_VALID : EXIT_REFUSED);
    }
    if (fflush(batch->reports.terminal.stream) != 0) {
        lose_reports(batch);
        return EXIT_TROUBLE;
    }
    if (status == EXIT_ALL_VALID && batch->refused_own_output) {
        complain("the output is also an input, and was refused; replacing it would lose it", NULL);
        status = EXIT_REFUSED;
    }
    if (arguments->command == MERGE && status == EXIT_ALL_VALID) {
        status = write_sum(batch, merging_end(&batch->merging));
    }
    if (!batch->broken_off && !reports_end(&batch->reports)) {
        lose_reports(batch);
    }
    if (batch->broken_off ||
        (batch->list && !write_output_from(&batch->outputs->of[LIST_FILE], batch->list))) {
        return EXIT_TROUBLE;
    }
    if (arguments->command == MERGE && status == EXIT_REFUSED) {
        complain("nothing was written to", arguments->output_paths[CONVERTED_FILE]);
    }
    return status;
}

static bool write_summary(struct batch *batch, enum exit_status status)
{
    struct text_in_memory text;
    print_summary_as_json(begin_text(&text), &batch->summary, batch->arguments, status);
    end_text(&text);
    const bool written =
        write_output(&batch->outputs->of[SUMMARY_FILE],
                     (struct profcheck_output){(const uint8_t *)text.data, text.size});
    free(text.data);
    return written;
}

enum exit_status run_batch(struct run *run)
{
    const struct arguments *arguments = run->arguments;
    const struct scratch_files scratch = run->scratch;
    static pthread_mutex_t shapes_lock = PTHREAD_MUTEX_INITIALIZER;
    static pthread_mutex_t heavy_lock = PTHREAD_MUTEX_INITIALIZER;
    struct batch batch = {.arguments = arguments,
                          .outputs = &run->outputs,
                          .reports = reports_begin(run),
                          .list = scratch.list,
                          .vote.spool = scratch.outcomes,
                          .merging = merging_begin(arguments),
                          .progress = progress_start(arguments->quiet)};
    profcheck_shapes *shapes = arguments->mergeable
                                   ? need_memory(profcheck_shapes_new(arguments->options.hash_seed))
                                   : NULL;
    batch.settings = (struct batch_settings){
        arguments,    arguments->options, batch.reports.terminal, shapes,
        &shapes_lock, &heavy_lock,        &run->binaries,         &run->outputs.of[LIST_FILE]};
    /* A context-sensitive profile is a merge of two stages, of which the first is a plain one. */
    if (arguments->command == MERGE && (arguments->options.expect & PROFCHECK_EXPECT_CS_IR)) {
        batch.settings.options.expect |= PROFCHECK_EXPECT_IR;
    }
    check_all(&batch);
    profcheck_shapes_free(shapes);
    const enum exit_status status = batch.broken_off ? EXIT_TROUBLE : conclude(&batch);
    profcheck_free(merging_end(&batch.merging));
    return !arguments->output_paths[SUMMARY_FILE] || write_summary(&batch, status) ? status
                                                                                   : EXIT_TROUBLE;
}
