#include "cli/batch/digest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* These leave a third of 100 lines to the findings on the run and on the output. */
enum {
    MAX_WHOLE_LINES = 64,
    MAX_EXAMPLE_LINES = 12,
    LINES_FOR_EXAMPLES = 40,
    MAX_CAUSE_LINES = 60
};

static uint64_t count_lines(const char *text, size_t size)
{
    uint64_t lines = 0;
    for (size_t i = 0; i < size; i++) {
        lines += text[i] == '\n';
    }
    return lines;
}

bool digest_is_short(const struct digest *digest, uint64_t other_lines)
{
    return digest->reports <= 1 || digest->lines + other_lines <= MAX_WHOLE_LINES;
}

static void note_cause(struct digest *digest, const struct outcome *outcome)
{
    const struct text_in_memory *report = &outcome->reports[AS_JUDGED];
    const struct digested_cause fresh = {.id = outcome->judged.cause,
                                         .refuses = outcome->judged.status != EXIT_ALL_VALID};
    struct digested_cause *cause = digest->causes;
    while (cause < digest->causes + digest->cause_count &&
           (cause->id != fresh.id || cause->refuses != fresh.refuses)) {
        cause++;
    }
    if (cause == digest->causes + MAX_DIGEST_CAUSES) {
        return;
    }
    if (cause->files == 0) {
        *cause = fresh;
        cause->report = need_memory(strndup(report->data, report->size));
        digest->cause_count++;
    } else if (cause->files <= PATHS_PER_CAUSE) {
        cause->paths[cause->files - 1] = escaped(outcome->path);
    }
    cause->files++;
}

void digest_add(struct digest *digest, const struct outcome *outcome)
{
    const struct text_in_memory *report = &outcome->reports[AS_JUDGED];
    digest->reports++;
    digest->lines += count_lines(report->data, report->size);
    if (digest_is_short(digest, 0)) {
        fwrite(report->data, 1, report->size,
               digest->whole.stream ? digest->whole.stream : begin_text(&digest->whole));
    }
    if (outcome->judged.cause) {
        note_cause(digest, outcome);
    }
}

/* Gives the reports that it held. The caller frees them. */
static char *empty(struct digest *digest)
{
    if (digest->whole.stream) {
        end_text(&digest->whole);
    }
    for (struct digested_cause *cause = digest->causes;
         cause < digest->causes + digest->cause_count; cause++) {
        free(cause->report);
        for (size_t i = 0; i < PATHS_PER_CAUSE; i++) {
            free(cause->paths[i]);
        }
    }
    char *whole = digest->whole.data;
    *digest = (struct digest){0};
    return whole;
}

void print_whole(FILE *stream, struct digest *digest)
{
    char *whole = empty(digest);
    fputs(whole ? whole : "", stream);
    free(whole);
}

static int gravest_first(const void *left, const void *right)
{
    const struct digested_cause *a = left;
    const struct digested_cause *b = right;
    if (a->refuses != b->refuses) {
        return a->refuses ? -1 : 1;
    }
    if (a->files != b->files) {
        return a->files > b->files ? -1 : 1;
    }
    return strcmp(a->id, b->id);
}

/* Gives the number of lines that it printed. */
static unsigned print_cause(struct terminal terminal, const struct digested_cause *cause,
                            unsigned example_lines)
{
    FILE *stream = terminal.stream;
    fputc('\n', stream);
    print_styled(terminal, BOLD, cause->id, 0);
    fprintf(stream, ": %" PRIu64 " %s %s\n", cause->files, cause->files == 1 ? "file" : "files",
            cause->refuses ? "refused" : "accepted all the same");
    unsigned lines = 0;
    for (const char *next = cause->report; *next != '\0' && lines < example_lines; next++) {
        fputc(*next, stream);
        lines += *next == '\n';
    }
    for (size_t i = 0; i < PATHS_PER_CAUSE && cause->paths[i]; i++) {
        fprintf(stream, "%s%s", i == 0 ? "  also     " : ", ", cause->paths[i]);
    }
    if (cause->files > 1 + PATHS_PER_CAUSE) {
        fprintf(stream, ", and %" PRIu64 " more", cause->files - 1 - PATHS_PER_CAUSE);
    }
    fputs(cause->files > 1 ? "\n" : "", stream);
    return lines + 2 + (cause->files > 1);
}

void print_causes(struct terminal terminal, struct digest *digest)
{
    qsort(digest->causes, digest->cause_count, sizeof *digest->causes, gravest_first);
    size_t shown = 0;
    for (unsigned lines = 0; shown < digest->cause_count && lines < MAX_CAUSE_LINES; shown++) {
        lines += print_cause(terminal, &digest->causes[shown],
                             lines < LINES_FOR_EXAMPLES ? MAX_EXAMPLE_LINES : 1);
    }
    if (shown < digest->cause_count) {
        fprintf(terminal.stream, "\n%zu rarer causes are left out; --summary lists them\n",
                digest->cause_count - shown);
    }
    if (shown > 0) {
        fputs("\n--verbose reports on each file\n", terminal.stream);
    }
    free(empty(digest));
}
