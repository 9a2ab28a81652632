#include "cli/batch/batch.h"

#include "cli/batch/ledger.h"
#include "cli/batch/pool.h"
#include "cli/batch/progress.h"
#include "cli/batch/reports.h"
#include "cli/batch/summary.h"
#include "cli/convert.h"
#include "cli/io/merge_list.h"
#include "cli/io/writing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COMPLAINTS = 5 };

struct batch {
    const struct arguments *arguments;
    const struct outputs *outputs;
    struct batch_settings settings;
    struct reports reports;
    FILE *list;
    struct ledger ledger;   /* without a file, each outcome is reported at once */
    profcheck_merge *merge; /* with --mergeable */
    profcheck_run *run;
    uint64_t unlistable;
    struct progress progress;
    struct summary summary;
    bool met_unreadable;
    bool refused_own_output; /* which is also an input, and so must not be replaced */
    bool broken_off;         /* by a failure of ours, and a message has said so */
};

bool scratch_files_open(struct scratch_files *scratch, const struct arguments *arguments)
{
    *scratch = (struct scratch_files){0};
    const bool waits = arguments->mergeable ||
                       (arguments->format == GITHUB && is_batch(arguments)) ||
                       (arguments->format == JUNIT && arguments->allowance.given);
    if ((waits && !(scratch->outcomes = open_scratch_file())) ||
        (arguments->output_paths[LIST_FILE] && !(scratch->list = open_scratch_file())) ||
        (arguments->unpacks && !(scratch->archives = open_scratch_file())) ||
        (arguments->format == JUNIT && !(scratch->test_cases = open_scratch_file()))) {
        complain_of_error("cannot make a temporary file", NULL, errno);
        return false;
    }
    return true;
}

void scratch_files_close(struct scratch_files *scratch)
{
    FILE *const all[] = {scratch->outcomes, scratch->list, scratch->test_cases, scratch->archives};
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

static void count_outcome(struct batch *batch, const struct judgement *judged)
{
    summary_add(&batch->summary, judged);
    batch->refused_own_output |= judged->is_own && judged->status != EXIT_ALL_VALID;
    batch->met_unreadable |= judged->status == EXIT_TROUBLE;
}

/* Reports a file's final outcome, and lists the file if it is accepted. */
static bool publish(struct batch *batch, const struct outcome *outcome)
{
    const struct judgement *judged = &outcome->judged;
    if (!batch->reports.digests && outcome->reports[AS_JUDGED].size > 0 &&
        batch->reports.terminal.is_screen) {
        progress_hide(&batch->progress);
    }
    if (!reports_add(&batch->reports, outcome)) {
        return lose_reports(batch);
    }
    if (judged->unlistable && (batch->unlistable++ < MAX_COMPLAINTS || batch->arguments->verbose)) {
        progress_hide(&batch->progress);
        complain("refused, since a list for llvm-profdata cannot name", outcome->path);
    }
    const bool is_listed = batch->list && judged->status == EXIT_ALL_VALID &&
                           judged->verdict == PROFCHECK_VALID && !judged->is_binary;
    return !is_listed || merge_list_add(batch->list, outcome->path, judged->weight) ||
           lose_scratch_file(batch);
}

static void add_to_run(struct batch *batch, const struct outcome *outcome)
{
    const struct arguments *arguments = batch->arguments;
    /* Without binaries, it takes two files to show anything. */
    const bool is_alone = arguments->operand_count == 1 && !arguments->files_from &&
                          strcmp(outcome->path, arguments->operands[0].path) == 0 &&
                          arguments->binary_paths.count == 0 && !arguments->mergeable;
    if (batch->run && outcome->file.result && !is_alone) {
        profcheck_run_add(batch->run, outcome->file.result);
    }
}

/* For a user who has not asked for that. */
static void warn_of_empty_file(const struct batch *batch, const char *path)
{
    if (batch->summary.empty <= MAX_COMPLAINTS || batch->arguments->verbose) {
        complain("warning: passing over the empty file", path);
    } else if (batch->summary.empty == MAX_COMPLAINTS + 1) {
        complain("warning: passing over further empty files", NULL);
    }
}

static bool receive(struct outcome *outcome, void *state)
{
    struct batch *batch = state;
    if (outcome->judged.is_passed_over) {
        count_outcome(batch, &outcome->judged);
        if (!batch->arguments->given[OPTION_ALLOW_EMPTY]) {
            warn_of_empty_file(batch, outcome->path);
        }
        return true;
    }
    if (batch->merge) {
        judge_file(&batch->settings, outcome, batch->merge);
    }
    add_to_run(batch, outcome);
    progress_count(&batch->progress, outcome->judged.status != EXIT_ALL_VALID);
    if (batch->ledger.file) {
        return ledger_put(&batch->ledger, batch->ledger.count, outcome) || lose_scratch_file(batch);
    }
    count_outcome(batch, &outcome->judged);
    return publish(batch, outcome);
}

static void restart_run(struct batch *batch)
{
    profcheck_free(batch->run ? profcheck_run_finish(batch->run) : NULL);
    batch->run = is_batch(batch->arguments)
                     ? need_memory(profcheck_run_new(&batch->settings.options))
                     : NULL;
}

/* Takes a file into a later round: into the merge if that wants it, and into the run. */
static bool take_again(struct batch *batch, size_t index, bool is_wanted)
{
    struct outcome outcome;
    bool going = ledger_get(&batch->ledger, index, true, &outcome);
    if (going &&
        (is_wanted || (outcome.judged.was_matched && outcome.judged.verdict != PROFCHECK_VALID))) {
        check_again(&batch->settings, &outcome);
    }
    if (going && is_wanted) {
        judge_file(&batch->settings, &outcome, batch->merge);
    }
    if (going && (is_wanted || outcome.judged.verdict != PROFCHECK_VALID)) {
        add_to_run(batch, &outcome);
    }
    going = going && ledger_put(&batch->ledger, index, &outcome);
    outcome_free(&outcome);
    return going || lose_scratch_file(batch);
}

/* Goes through the files again for as long as the merge has not added just the majority. */
static void settle_merge(struct batch *batch)
{
    size_t wanted = 0;
    for (bool wants = profcheck_merge_wants(batch->merge, &wanted); wants && !batch->broken_off;) {
        restart_run(batch);
        for (size_t i = 0; i < batch->ledger.count && !batch->broken_off; i++) {
            const bool is_wanted = wants && wanted == i;
            if (take_again(batch, i, is_wanted) && is_wanted) {
                wants = profcheck_merge_wants(batch->merge, &wanted);
            }
        }
    }
}

static void count_ledger(struct batch *batch)
{
    size_t largest = SIZE_MAX;
    if (batch->merge) {
        profcheck_merge_largest_share(batch->merge, &largest, &batch->summary.largest_percent);
    }
    for (size_t i = 0; i < batch->ledger.count && !batch->broken_off; i++) {
        struct outcome outcome;
        if (ledger_get(&batch->ledger, i, false, &outcome) || lose_scratch_file(batch)) {
            count_outcome(batch, &outcome.judged);
            batch->summary.largest = i == largest ? escaped(outcome.path) : batch->summary.largest;
        }
        outcome_free(&outcome);
    }
}

static void publish_ledger(struct batch *batch)
{
    for (size_t i = 0; i < batch->ledger.count && !batch->broken_off; i++) {
        struct outcome outcome;
        if (ledger_get(&batch->ledger, i, false, &outcome) || lose_scratch_file(batch)) {
            publish(batch, &outcome);
        }
        outcome_free(&outcome);
    }
}

static void check_all(struct batch *batch)
{
    struct paths paths;
    if (!paths_open(&paths, batch->arguments, batch->outputs, batch->settings.unpacker)) {
        batch->broken_off = true;
        return;
    }
    check_in_parallel(&paths, &batch->settings, receive, batch);
    progress_hide(&batch->progress);
    if (batch->merge && !batch->broken_off) {
        settle_merge(batch);
    }
    count_ledger(batch);
    batch->broken_off |= paths.failed;
    paths_close(&paths);
}

static enum exit_status worse(enum exit_status a, enum exit_status b)
{
    return a > b ? a : b;
}

/* Reports on the run or on the output, after the files. */
static enum exit_status report_last(struct batch *batch, struct report report,
                                    enum exit_status status)
{
    struct outcome outcome = outcome_of_result(&batch->settings, report, status);
    if (batch->arguments->format == TEXT && outcome.reports[AS_JUDGED].size > 0 &&
        !batch->arguments->quiet && batch->summary.files > 1) {
        fputc('\n', batch->reports.terminal.stream);
    }
    const bool reported = reports_add(&batch->reports, &outcome) || lose_reports(batch);
    const enum exit_status last = reported ? (enum exit_status)outcome.judged.status : EXIT_TROUBLE;
    outcome_free(&outcome);
    return last;
}

static enum exit_status write_sum(struct batch *batch)
{
    profcheck_result *sum = profcheck_merge_finish(batch->merge);
    batch->merge = NULL;
    enum exit_status status = write_converted_file(batch->arguments, batch->outputs, &sum);
    status = report_last(
        batch,
        (struct report){.path = batch->arguments->output_paths[CONVERTED_FILE], .result = sum},
        status);
    profcheck_free(sum);
    return status;
}

/* A script that expects a JSON report for each file gets no other from a run that passes. */
static enum exit_status report_run(struct batch *batch)
{
    const struct arguments *arguments = batch->arguments;
    batch->summary.run = unless_out_of_memory(profcheck_run_finish(batch->run));
    batch->run = NULL;
    const enum exit_status status = status_of(arguments, batch->summary.run);
    const struct report report = {
        .path = RUN_NAME, .result = batch->summary.run, .accepted = true, .is_of_run = true};
    if (status != EXIT_ALL_VALID || (arguments->format != JSON && arguments->format != CBOR)) {
        return report_last(batch, report, status);
    }
    if (profcheck_finding_at(report.result, 0)) {
        put_report(arguments, TEXT, stderr, report);
    }
    return status;
}

/* Reports on the files, the bounds and the run. GitHub keeps only ten errors, so there the files
 * come last. */
static enum exit_status report_all(struct batch *batch)
{
    const struct arguments *arguments = batch->arguments;
    struct standing standings[BOUND_COUNT];
    judge_summary(&batch->summary, arguments, standings);
    batch->reports.tolerates = standings[0].is_met;
    if (arguments->format != GITHUB) {
        publish_ledger(batch);
    }
    reports_sum_up(&batch->reports, &batch->summary, standings);
    enum exit_status status = batch->met_unreadable ? EXIT_TROUBLE : EXIT_ALL_VALID;
    for (size_t i = 0; i < BOUND_COUNT; i++) {
        status = worse(status, standings[i].is_met ? EXIT_ALL_VALID : EXIT_REFUSED);
    }
    status = batch->run ? worse(status, report_run(batch)) : status;
    if (arguments->format == GITHUB) {
        publish_ledger(batch);
    }
    return batch->broken_off ? EXIT_TROUBLE : status;
}

static void complain_of_no_files(const struct arguments *arguments, bool met_empty)
{
    const char *none = met_empty ? "there are only empty files in" : "there are no files in";
    const char *unmatched =
        "no file matches --include (an archive and its members must each match) in";
    complain(arguments->included.count > 0 && !met_empty ? unmatched : none,
             arguments->files_from ? arguments->files_from : arguments->operands[0].path);
}

static enum exit_status conclude(struct batch *batch)
{
    const struct arguments *arguments = batch->arguments;
    if (batch->summary.files == 0 && !(arguments->as_llvm_profdata && batch->summary.empty > 0)) {
        complain_of_no_files(arguments, batch->summary.empty > 0);
        return EXIT_TROUBLE;
    }
    enum exit_status status = report_all(batch);
    if (fflush(batch->reports.terminal.stream) != 0) {
        lose_reports(batch);
        return EXIT_TROUBLE;
    }
    if (status == EXIT_ALL_VALID && batch->refused_own_output) {
        complain("the output is also an input, and was refused; replacing it would lose it", NULL);
        status = EXIT_REFUSED;
    }
    if (arguments->command == MERGE && status == EXIT_ALL_VALID) {
        status = write_sum(batch);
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
    static pthread_mutex_t heavy_lock = PTHREAD_MUTEX_INITIALIZER;
    struct batch batch = {.arguments = arguments,
                          .outputs = &run->outputs,
                          .reports = reports_begin(run),
                          .list = scratch.list,
                          .ledger.file = scratch.outcomes,
                          .merge = arguments->mergeable
                                       ? need_memory(profcheck_merge_new(&arguments->options))
                                       : NULL,
                          .progress = progress_start(arguments->quiet)};
    batch.settings =
        (struct batch_settings){arguments,   arguments->options,          batch.reports.terminal,
                                &heavy_lock, &run->outputs.of[LIST_FILE], NULL};
    if (arguments->unpacks) {
        batch.settings.unpacker = unpacker_new(arguments, fileno(scratch.archives));
    }
    /* A context-sensitive profile is a merge of two stages, of which the first is a plain one. */
    if (arguments->command == MERGE && (arguments->options.expect & PROFCHECK_EXPECT_CS_IR)) {
        batch.settings.options.expect |= PROFCHECK_EXPECT_IR;
    }
    restart_run(&batch);
    check_all(&batch);
    const enum exit_status status = batch.broken_off ? EXIT_TROUBLE : conclude(&batch);
    const bool is_summed_up =
        !arguments->output_paths[SUMMARY_FILE] || write_summary(&batch, status);
    print_whole(batch.reports.terminal.stream,
                &batch.reports.digest); /* of a batch that broke off */
    profcheck_free(batch.run ? profcheck_run_finish(batch.run) : NULL);
    profcheck_merge_free(batch.merge);
    unpacker_free(batch.settings.unpacker);
    ledger_free(&batch.ledger);
    summary_free(&batch.summary);
    return is_summed_up ? status : EXIT_TROUBLE;
}
