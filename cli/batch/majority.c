#include "cli/batch/majority.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* In the scratch file, followed by the path and the report. It has no padding. */
struct record {
    struct format_text format;
    profcheck_kind kind;
    const char *cause; /* a constant */
    size_t path_size;
    size_t report_size;
    uint32_t verdict;
    uint16_t status;
    bool unlistable;
    bool has_stream;
};

/* The library knows few kinds, whatever the files say. */
static void count_vote(struct ballot *ballot, profcheck_kind kind)
{
    size_t i = 0;
    while (i < ballot->vote_count && ballot->votes[i].kind != kind) {
        i++;
    }
    if (i == ballot->vote_count) {
        ballot->votes = need_memory(realloc(ballot->votes, (i + 1) * sizeof *ballot->votes));
        ballot->votes[ballot->vote_count++] = (struct profcheck_vote){kind, 0};
    }
    ballot->votes[i].files++;
}

static void keep_stream(struct ballot *ballot, struct checked_file *stream)
{
    ballot->streams =
        need_memory(realloc(ballot->streams, (ballot->stream_count + 1) * sizeof *stream));
    ballot->streams[ballot->stream_count++] = *stream;
    *stream = (struct checked_file){0};
}

static bool put(FILE *spool, const void *data, size_t size)
{
    return size == 0 || fwrite(data, size, 1, spool) == 1;
}

static bool get(FILE *spool, void *data, size_t size)
{
    errno = EIO;
    return size == 0 || fread(data, size, 1, spool) == 1;
}

bool ballot_add(struct ballot *ballot, struct outcome *outcome)
{
    const struct record record = {.format = outcome->format,
                                  .kind = outcome->kind,
                                  .cause = outcome->cause,
                                  .path_size = strlen(outcome->path) + 1,
                                  .report_size = outcome->report_size,
                                  .verdict = outcome->verdict,
                                  .status = (uint16_t)outcome->status,
                                  .unlistable = outcome->unlistable,
                                  .has_stream = outcome->stream.result != NULL};
    count_vote(ballot, outcome->kind);
    if (record.has_stream) {
        keep_stream(ballot, &outcome->stream);
    }
    return put(ballot->spool, &record, sizeof record) &&
           put(ballot->spool, outcome->path, record.path_size) &&
           put(ballot->spool, outcome->report, outcome->report_size);
}

bool ballot_decide(struct ballot *ballot, profcheck_kind *majority)
{
    *majority = profcheck_majority(ballot->votes, ballot->vote_count);
    return fseek(ballot->spool, 0, SEEK_SET) == 0;
}

bool ballot_replay(struct ballot *ballot, struct outcome *outcome)
{
    struct record record;
    *outcome = (struct outcome){0};
    if (!get(ballot->spool, &record, sizeof record)) {
        return false;
    }
    *outcome = (struct outcome){.verdict = (enum profcheck_verdict)record.verdict,
                                .status = (enum exit_status)record.status,
                                .unlistable = record.unlistable,
                                .cause = record.cause,
                                .format = record.format,
                                .kind = record.kind,
                                .path = need_memory(malloc(record.path_size)),
                                .report = need_memory(malloc(record.report_size + 1)),
                                .report_size = record.report_size};
    if (record.has_stream) {
        outcome->stream = ballot->streams[ballot->next_stream++];
    }
    return get(ballot->spool, outcome->path, record.path_size) &&
           get(ballot->spool, outcome->report, outcome->report_size);
}

void ballot_free(struct ballot *ballot)
{
    while (ballot->next_stream < ballot->stream_count) {
        checked_file_free(&ballot->streams[ballot->next_stream++]);
    }
    free(ballot->streams);
    free(ballot->votes);
}
