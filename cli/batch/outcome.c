#include "cli/batch/outcome.h"

#include "cli/io/merge_list.h"
#include "cli/report/report.h"

#include <stdlib.h>
#include <string.h>

static void render(const struct batch_settings *settings, struct outcome *outcome,
                   struct report report)
{
    const struct arguments *arguments = settings->arguments;
    struct text_in_memory *text = &outcome->reports[report.is_tolerated ? AS_TOLERATED : AS_JUDGED];
    struct terminal terminal = settings->look;
    terminal.stream = begin_text(text);
    report.accepted = outcome->judged.status == EXIT_ALL_VALID;
    if (!write_report(arguments, arguments->format, terminal, report)) {
        outcome->judged.status = EXIT_TROUBLE;
    }
    end_text(text);
}

static void forget_reports(struct outcome *outcome)
{
    for (size_t i = 0; i < WORDING_COUNT; i++) {
        free(outcome->reports[i].data);
        outcome->reports[i] = (struct text_in_memory){0};
    }
}

static bool is_unlistable(const struct batch_settings *settings, const struct outcome *outcome)
{
    const struct checked_file *file = &outcome->file;
    return settings->list->path && status_of(settings->arguments, file->result) == EXIT_ALL_VALID &&
           !profcheck_container(file->result) &&
           (file->is_stream || outcome->judged.member.archive != 0 ||
            !merge_list_can_name(outcome->path, settings->list->kind == STANDARD_OUTPUT));
}

/* A merge also accepts a cut file that it has salvaged. */
static enum exit_status decide(const struct arguments *arguments, struct outcome *outcome,
                               profcheck_merge *merge)
{
    struct checked_file *file = &outcome->file;
    const bool unlistable = outcome->judged.unlistable;
    if (merge &&
        profcheck_merge_add(merge, unlistable ? NULL : file->result, outcome->judged.weight)) {
        return EXIT_ALL_VALID;
    }
    file->result = unless_out_of_memory(file->result);
    const enum exit_status status = status_of(arguments, file->result);
    return status == EXIT_ALL_VALID && (merge || unlistable) ? EXIT_REFUSED : status;
}

void judge_file(const struct batch_settings *settings, struct outcome *outcome,
                profcheck_merge *merge)
{
    const struct arguments *arguments = settings->arguments;
    struct judgement *judged = &outcome->judged;
    judged->unlistable = is_unlistable(settings, outcome);
    judged->status = (uint8_t)decide(arguments, outcome, merge);
    judged->verdict = PROFCHECK_UNREADABLE;
    profcheck_result *result = outcome->file.result;
    if (result) {
        judged->verdict = (uint8_t)profcheck_verdict(result);
        judged->cause = cause_of(result) ? cause_of(result)->rule->id : NULL;
        judged->format = format_text(result);
        judged->is_binary = profcheck_container(result) != NULL;
        judged->was_matched = profcheck_comparison(result) != NULL;
    }
    judged->cause = judged->unlistable ? "cannot be listed" : judged->cause;
    forget_reports(outcome);
    struct report report = {.path = outcome->path, .result = result};
    if (!arguments->quiet || judged->status != EXIT_ALL_VALID) {
        render(settings, outcome, report);
    }
    report.is_tolerated = judged->status == EXIT_REFUSED && arguments->allowance.given &&
                          (arguments->format == GITHUB || arguments->format == JUNIT);
    if (report.is_tolerated) {
        render(settings, outcome, report);
    }
}

struct outcome outcome_of_result(const struct batch_settings *settings, struct report report,
                                 enum exit_status status)
{
    struct outcome outcome = {.judged.status = (uint8_t)status};
    if (!report.result || profcheck_finding_at(report.result, 0) ||
        (!settings->arguments->quiet && !report.is_of_run)) {
        render(settings, &outcome, report);
    }
    return outcome;
}

/* What the command needs of a file besides its check. The findings may grow by it. */
static struct checked_file examined(const struct arguments *arguments, struct checked_file file)
{
    if (file.result && arguments->command == MERGE) {
        profcheck_prepare_merge(file.result, arguments->target.salvage);
    } else if (file.result && (arguments->top > 0 || arguments->function)) {
        profcheck_functions_of(file.result);
    }
    file.result = unless_out_of_memory(file.result);
    return file;
}

/* Checks a file anew: its data if it has that, and otherwise the regular file at the location. */
static struct checked_file examine(const struct arguments *arguments, struct location location,
                                   struct checked_file file,
                                   const struct profcheck_options *options)
{
    if (file.data) {
        check_data(location.path, options, &file);
    } else {
        file = check_regular_file(location, options);
    }
    return examined(arguments, file);
}

static bool lacks_memory(const profcheck_result *result)
{
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; result && (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (finding->rule->verdict == PROFCHECK_OVER_LIMIT &&
            strcmp(finding->rule->id, "limit.memory") == 0) {
            return true;
        }
    }
    return false;
}

/* A small file may inflate to hundreds of megabytes, and nothing shows that beforehand. So each
 * file first gets a modest share of memory, and those that need more take turns. */
static struct checked_file check_within_share(const struct batch_settings *settings,
                                              const struct found_path *found)
{
    enum { BASE_SHARE = 32 << 20, SHARE_PER_BYTE = 8, MATCHED_SHARE_PER_BYTE = 16 };
    const struct profcheck_options *options = &settings->options;
    struct profcheck_options modest = *options;
    modest.max_memory =
        BASE_SHARE +
        (options->binary_count > 0 ? MATCHED_SHARE_PER_BYTE : SHARE_PER_BYTE) * found->size;
    if (options->max_memory != 0 && options->max_memory <= modest.max_memory) {
        return examine(settings->arguments, location_of(found), found->file, options);
    }
    struct checked_file file =
        examine(settings->arguments, location_of(found), found->file, &modest);
    if (lacks_memory(file.result)) {
        profcheck_free(file.result);
        file.result = NULL;
        pthread_mutex_lock(settings->heavy_lock);
        file = examine(settings->arguments, location_of(found), file, options);
        pthread_mutex_unlock(settings->heavy_lock);
    }
    return file;
}

struct outcome outcome_of_path(const struct batch_settings *settings, struct found_path found)
{
    const struct arguments *arguments = settings->arguments;
    struct outcome outcome = {.judged = {.weight = found.weight,
                                         .folder_length = found.folder_length,
                                         .member = found.member,
                                         .is_own = found.is_own,
                                         .is_broken_archive = found.is_broken_archive},
                              .path = found.path,
                              .size = found.size};
    if (found.error != 0) {
        outcome.file.result = result_for_error(found.error);
    } else if (found.file.result) {
        outcome.file = found.file;
    } else if (found.is_regular || found.file.data) {
        outcome.file = check_within_share(settings, &found);
    } else {
        outcome.file = examined(arguments, check_path(found.path, &settings->options));
    }
    if (arguments->command == INFO) {
        reopen_if_dump(found.path, &settings->options, &outcome.file);
        outcome.file = examined(arguments, outcome.file);
    }
    const struct profcheck_finding *cause =
        arguments->allows_empty && outcome.file.result ? cause_of(outcome.file.result) : NULL;
    outcome.judged.is_passed_over = cause && cause->rule == profcheck_rule_named("file.empty");
    if (!arguments->mergeable && !outcome.judged.is_passed_over) {
        judge_file(settings, &outcome, NULL);
    }
    return outcome;
}

void check_again(const struct batch_settings *settings, struct outcome *outcome)
{
    const struct judgement *judged = &outcome->judged;
    if (!outcome->file.result && judged->member.archive != 0) {
        outcome->file = unpacker_read_again(settings->unpacker, judged->member, outcome->path);
    }
    if (!outcome->file.result) {
        outcome->file =
            examine(settings->arguments, (struct location){outcome->path, judged->folder_length},
                    outcome->file, &settings->options);
    }
}

void outcome_free(struct outcome *outcome)
{
    free(outcome->path);
    forget_reports(outcome);
    checked_file_free(&outcome->file);
    *outcome = (struct outcome){0};
}
