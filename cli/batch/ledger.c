#include "cli/batch/ledger.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* In the file, followed by the path and the reports. */
struct record {
    struct judgement judged;
    size_t path_size;
    size_t report_sizes[WORDING_COUNT];
    size_t stream; /* from 1, or 0 for none */
};

static bool move_to(struct ledger *ledger, uint64_t offset, bool to_read)
{
    const bool is_there = ledger->position == offset && ledger->is_reading == to_read;
    ledger->position = offset;
    ledger->is_reading = to_read;
    return is_there || fseeko(ledger->file, (off_t)offset, SEEK_SET) == 0;
}

static bool put(struct ledger *ledger, const void *data, size_t size)
{
    ledger->position = ledger->size += size;
    return size == 0 || fwrite(data, size, 1, ledger->file) == 1;
}

static bool get(struct ledger *ledger, void *data, size_t size)
{
    ledger->position += size;
    errno = EIO;
    return size == 0 || fread(data, size, 1, ledger->file) == 1;
}

/* Makes room for one more item. The room doubles whenever the count is a power of two. */
static void *grown(void *items, size_t count, size_t item_size)
{
    return (count & (count - 1)) == 0 ? need_memory(realloc(items, (2 * count + 1) * item_size))
                                      : items;
}

bool ledger_put(struct ledger *ledger, size_t index, struct outcome *outcome)
{
    const struct text_in_memory *reports = outcome->reports;
    struct record record = {
        outcome->judged, strlen(outcome->path) + 1, {reports[0].size, reports[1].size}, 0};
    if (outcome->file.is_stream) {
        ledger->streams = grown(ledger->streams, ledger->stream_count, sizeof *ledger->streams);
        ledger->streams[ledger->stream_count] = outcome->file;
        record.stream = ++ledger->stream_count;
        outcome->file = (struct checked_file){0};
    }
    if (index == ledger->count) {
        ledger->offsets = grown(ledger->offsets, ledger->count++, sizeof *ledger->offsets);
    }
    ledger->offsets[index] = ledger->size;
    return move_to(ledger, ledger->size, false) && put(ledger, &record, sizeof record) &&
           put(ledger, outcome->path, record.path_size) &&
           put(ledger, reports[0].data, reports[0].size) &&
           put(ledger, reports[1].data, reports[1].size);
}

bool ledger_get(struct ledger *ledger, size_t index, bool wants_stream, struct outcome *outcome)
{
    struct record record;
    *outcome = (struct outcome){0};
    if (!move_to(ledger, ledger->offsets[index], true) || !get(ledger, &record, sizeof record)) {
        return false;
    }
    outcome->judged = record.judged;
    outcome->path = need_memory(malloc(record.path_size));
    if (wants_stream && record.stream != 0) {
        outcome->file = ledger->streams[record.stream - 1];
        ledger->streams[record.stream - 1] = (struct checked_file){0};
    }
    bool is_whole = get(ledger, outcome->path, record.path_size);
    for (size_t i = 0; is_whole && i < WORDING_COUNT; i++) {
        const size_t size = record.report_sizes[i];
        outcome->reports[i] =
            (struct text_in_memory){.data = need_memory(malloc(size + 1)), .size = size};
        is_whole = get(ledger, outcome->reports[i].data, size);
    }
    return is_whole;
}

void ledger_free(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->stream_count; i++) {
        checked_file_free(&ledger->streams[i]);
    }
    free(ledger->streams);
    free(ledger->offsets);
}
