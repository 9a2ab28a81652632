#include "cli/batch/majority.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* In the scratch file, followed by the path and the report. It has no padding. */
struct record {
    struct format_text format;
    profcheck_kind kind;
    uint64_t weight;
    const char *cause; /* a constant */
    size_t folder_length;
    size_t path_size;
    size_t report_size;
    uint32_t verdict;
    uint8_t status;
    bool is_own;
    bool unlistable;
    bool has_stream;
};

/* The library knows few kinds, whatever the files say. */
static void count_vote(struct majority_vote *vote, profcheck_kind kind)
{
    size_t i = 0;
    while (i < vote->vote_count && vote->votes[i].kind != kind) {
        i++;
    }
    if (i == vote->vote_count) {
        vote->votes = need_memory(realloc(vote->votes, (i + 1) * sizeof *vote->votes));
        vote->votes[vote->vote_count++] = (struct profcheck_vote){kind, 0};
    }
    vote->votes[i].files++;
}

static void keep_stream(struct majority_vote *vote, struct checked_file *stream)
{
    vote->streams = need_memory(realloc(vote->streams, (vote->stream_count + 1) * sizeof *stream));
    vote->streams[vote->stream_count++] = *stream;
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

bool vote_add(struct majority_vote *vote, struct outcome *outcome)
{
    const struct record record = {.format = outcome->format,
                                  .kind = outcome->kind,
                                  .weight = outcome->weight,
                                  .cause = outcome->cause,
                                  .path_size = strlen(outcome->path) + 1,
                                  .report_size = outcome->report_size,
                                  .verdict = outcome->verdict,
                                  .status = (uint8_t)outcome->status,
                                  .is_own = outcome->is_own,
                                  .folder_length = outcome->folder_length,
                                  .unlistable = outcome->unlistable,
                                  .has_stream = outcome->file.is_stream};
    count_vote(vote, outcome->kind);
    if (record.has_stream) {
        keep_stream(vote, &outcome->file);
    }
    return put(vote->spool, &record, sizeof record) &&
           put(vote->spool, outcome->path, record.path_size) &&
           put(vote->spool, outcome->report, outcome->report_size);
}

bool vote_decide(struct majority_vote *vote, profcheck_kind *majority)
{
    *majority = profcheck_majority(vote->votes, vote->vote_count);
    return fseek(vote->spool, 0, SEEK_SET) == 0;
}

bool vote_replay(struct majority_vote *vote, struct outcome *outcome)
{
    struct record record;
    *outcome = (struct outcome){0};
    if (!get(vote->spool, &record, sizeof record)) {
        return false;
    }
    *outcome = (struct outcome){.verdict = (enum profcheck_verdict)record.verdict,
                                .status = (enum exit_status)record.status,
                                .unlistable = record.unlistable,
                                .cause = record.cause,
                                .is_own = record.is_own,
                                .folder_length = record.folder_length,
                                .format = record.format,
                                .kind = record.kind,
                                .weight = record.weight,
                                .path = need_memory(malloc(record.path_size)),
                                .report = need_memory(malloc(record.report_size + 1)),
                                .report_size = record.report_size};
    if (record.has_stream) {
        outcome->file = vote->streams[vote->next_stream++];
    }
    return get(vote->spool, outcome->path, record.path_size) &&
           get(vote->spool, outcome->report, outcome->report_size);
}

void vote_free(struct majority_vote *vote)
{
    while (vote->next_stream < vote->stream_count) {
        checked_file_free(&vote->streams[vote->next_stream++]);
    }
    free(vote->streams);
    free(vote->votes);
}
