#include "cli/batch/outcome.h"

#include "cli/io/merge_list.h"
#include "cli/report/report.h"

#include <stdlib.h>
#include <string.h>

static const char *cause_of(const profcheck_result *result)
{
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (finding->rule->verdict == profcheck_verdict(result)) {
            return finding->rule->id;
        }
    }
    return NULL;
}

static void render(const struct batch_settings *settings, struct outcome *outcome,
                   profcheck_result *result)
{
    const struct arguments *arguments = settings->arguments;
    const struct terminal terminal = {
        need_memory(open_memstream(&outcome->report, &outcome->report_size)), settings->coloured};
    const bool written =
        write_report(arguments, arguments->format, terminal, outcome->path, result);
    const bool whole = !ferror(terminal.stream);
    need_memory(fclose(terminal.stream) == 0 && whole ? outcome->report : NULL);
    if (!written) {
        outcome->status = EXIT_TROUBLE;
    }
}

/* Takes over the path and the file. */
static struct outcome outcome_of(const struct batch_settings *settings, char *path,
                                 struct checked_file file)
{
    const struct arguments *arguments = settings->arguments;
    struct outcome outcome = {.verdict = PROFCHECK_UNREADABLE};
    outcome.path = path;
    outcome.status = status_of(arguments, file.result);
    if (file.result) {
        outcome.verdict = profcheck_verdict(file.result);
        outcome.cause = cause_of(file.result);
        outcome.format = format_text(file.result);
        outcome.kind = profcheck_kind_of(file.result);
        outcome.is_binary = profcheck_container(file.result) != NULL;
        binaries_note_profile(settings->binaries, file.result);
    }
    if (outcome.status == EXIT_ALL_VALID && arguments->write_list && !outcome.is_binary &&
        (file.is_stream || !merge_list_can_name(path))) {
        outcome.status = EXIT_REFUSED;
        outcome.unlistable = true;
        outcome.cause = "cannot be listed";
    }
    if (!arguments->quiet || outcome.status != EXIT_ALL_VALID) {
        render(settings, &outcome, file.result);
    }
    if (arguments->mergeable && file.is_stream && outcome.verdict == PROFCHECK_VALID) {
        outcome.stream = file;
    } else {
        checked_file_free(&file);
    }
    return outcome;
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
    enum { BASE_SHARE = 32 << 20, SHARE_PER_BYTE = 8 };
    const struct profcheck_options *options = &settings->arguments->options;
    struct profcheck_options modest = *options;
    modest.max_memory = BASE_SHARE + SHARE_PER_BYTE * found->size;
    if (options->max_memory != 0 && options->max_memory <= modest.max_memory) {
        return check_regular_file(found->path, options);
    }
    struct checked_file file = check_regular_file(found->path, &modest);
    if (lacks_memory(file.result)) {
        checked_file_free(&file);
        pthread_mutex_lock(settings->heavy_lock);
        file = check_regular_file(found->path, options);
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
        file = found.is_regular ? check_within_share(settings, &found)
                                : check_path(found.path, &settings->arguments->options);
    }
    if (settings->shapes && file.result) {
        pthread_mutex_lock(settings->shapes_lock);
        need_memory(profcheck_shapes_add(settings->shapes, file.result, turn) ? settings->shapes
                                                                              : NULL);
        pthread_mutex_unlock(settings->shapes_lock);
    }
    return outcome_of(settings, found.path, file);
}

void hold_against_majority(const struct batch_settings *settings, struct outcome *outcome,
                           profcheck_kind majority)
{
    if (outcome->verdict != PROFCHECK_VALID || (profcheck_merges_with(outcome->kind, majority) &&
                                                profcheck_shapes_agree(settings->shapes))) {
        return;
    }
    struct checked_file file =
        outcome->stream.result ? outcome->stream
                               : check_regular_file(outcome->path, &settings->arguments->options);
    if (file.result) {
        profcheck_require_merge(file.result, majority);
        profcheck_require_shapes(file.result, settings->shapes);
        file.result = unless_out_of_memory(file.result);
    }
    free(outcome->report);
    *outcome = outcome_of(settings, outcome->path, file);
}

void outcome_free(struct outcome *outcome)
{
    free(outcome->path);
    free(outcome->report);
    checked_file_free(&outcome->stream);
    *outcome = (struct outcome){0};
}
