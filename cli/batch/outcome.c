#include "cli/batch/outcome.h"

#include "cli/io/merge_list.h"
#include "cli/report/report.h"

#include <stdlib.h>
#include <string.h>

static void render(const struct batch_settings *settings, struct outcome *outcome,
                   profcheck_result *result)
{
    const struct arguments *arguments = settings->arguments;
    struct text_in_memory text;
    struct terminal terminal = settings->look;
    terminal.stream = begin_text(&text);
    const struct report report = {
        .path = outcome->path, .result = result, .accepted = outcome->status == EXIT_ALL_VALID};
    if (!write_report(arguments, arguments->format, terminal, report)) {
        outcome->status = EXIT_TROUBLE;
    }
    end_text(&text);
    outcome->report = text.data;
    outcome->report_size = text.size;
}

/* A merge also accepts a cut file that it has salvaged. */
static enum exit_status status_in_batch(const struct arguments *arguments,
                                        const profcheck_result *result)
{
    const bool joins_merge =
        result && arguments->command == MERGE && profcheck_kind_of(result) != 0;
    return joins_merge && !fails_strictness(arguments, result) ? EXIT_ALL_VALID
                                                               : status_of(arguments, result);
}

static bool is_unlistable(const struct batch_settings *settings, const char *path,
                          struct checked_file file)
{
    return status_in_batch(settings->arguments, file.result) == EXIT_ALL_VALID &&
           settings->list->path && !profcheck_container(file.result) &&
           (file.is_stream || !merge_list_can_name(path, settings->list->kind == STANDARD_OUTPUT));
}

/* Takes over the path and the file. */
static struct outcome outcome_of(const struct batch_settings *settings, struct found_path found,
                                 struct checked_file file)
{
    const struct arguments *arguments = settings->arguments;
    struct outcome outcome = {.verdict = PROFCHECK_UNREADABLE,
                              .status = status_in_batch(arguments, file.result),
                              .path = found.path,
                              .folder_length = found.folder_length,
                              .is_own = found.is_own,
                              .size = found.size,
                              .weight = found.weight};
    if (file.result) {
        outcome.verdict = profcheck_verdict(file.result);
        outcome.cause = cause_of(file.result) ? cause_of(file.result)->rule->id : NULL;
        outcome.format = format_text(file.result);
        outcome.kind = profcheck_kind_of(file.result);
        outcome.is_binary = profcheck_container(file.result) != NULL;
        binaries_note_profile(settings->binaries, file.result);
    }
    if (is_unlistable(settings, found.path, file)) {
        outcome.status = EXIT_REFUSED;
        outcome.unlistable = true;
        outcome.cause = "cannot be listed";
    }
    if (!arguments->quiet || outcome.status != EXIT_ALL_VALID) {
        render(settings, &outcome, file.result);
    }
    if (is_candidate(&outcome) &&
        (arguments->command == MERGE || (arguments->mergeable && file.is_stream))) {
        outcome.file = file;
    } else {
        checked_file_free(&file);
    }
    return outcome;
}

struct outcome outcome_of_output(const struct batch_settings *settings, profcheck_result *result,
                                 enum exit_status status)
{
    const struct arguments *arguments = settings->arguments;
    struct outcome outcome = {.status = status,
                              .path = need_memory(strdup(arguments->output_paths[CONVERTED_FILE]))};
    if (!arguments->quiet || !result || profcheck_finding_at(result, 0)) {
        render(settings, &outcome, result);
    }
    profcheck_free(result);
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

/* With all the memory that the options allow. */
static struct checked_file examine_freely(const struct batch_settings *settings,
                                          struct location location)
{
    return examined(settings->arguments, check_regular_file(location, &settings->options));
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
        return examine_freely(settings, location_of(found));
    }
    struct checked_file file =
        examined(settings->arguments, check_regular_file(location_of(found), &modest));
    if (lacks_memory(file.result)) {
        checked_file_free(&file);
        pthread_mutex_lock(settings->heavy_lock);
        file = examine_freely(settings, location_of(found));
        pthread_mutex_unlock(settings->heavy_lock);
    }
    return file;
}

struct outcome outcome_of_path(const struct batch_settings *settings, struct found_path found,
                               uint64_t turn)
{
    struct checked_file file = {0};
    if (found.error != 0) {
        file.result = result_for_error(found.error);
    } else {
        file = found.is_regular
                   ? check_within_share(settings, &found)
                   : examined(settings->arguments, check_path(found.path, &settings->options));
    }
    if (settings->shapes && file.result) {
        pthread_mutex_lock(settings->shapes_lock);
        need_memory(profcheck_shapes_add(settings->shapes, file.result, turn) ? settings->shapes
                                                                              : NULL);
        pthread_mutex_unlock(settings->shapes_lock);
    }
    return outcome_of(settings, found, file);
}

bool is_candidate(const struct outcome *outcome)
{
    return outcome->verdict == PROFCHECK_VALID || outcome->kind != 0;
}

void hold_against_majority(const struct batch_settings *settings, struct outcome *outcome,
                           profcheck_kind majority, profcheck_merge *merge)
{
    const struct arguments *arguments = settings->arguments;
    struct checked_file file =
        outcome->file.result
            ? outcome->file
            : examine_freely(settings, (struct location){outcome->path, outcome->folder_length});
    if (file.result) {
        profcheck_require_merge(file.result, majority);
        profcheck_require_shapes(file.result, settings->shapes);
        if (merge && status_in_batch(arguments, file.result) == EXIT_ALL_VALID &&
            !is_unlistable(settings, outcome->path, file)) {
            profcheck_merge_add(merge, file.result, outcome->weight);
        }
        file.result = unless_out_of_memory(file.result);
    }
    free(outcome->report);
    *outcome =
        outcome_of(settings,
                   (struct found_path){
                       .path = outcome->path, .is_own = outcome->is_own, .weight = outcome->weight},
                   file);
}

void outcome_free(struct outcome *outcome)
{
    free(outcome->path);
    free(outcome->report);
    checked_file_free(&outcome->file);
    *outcome = (struct outcome){0};
}
