#include "fuzz/tally.h"

#include <assert.h>
#include <err.h>
#include <inttypes.h>
#include <profcheck.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_ROWS = 128 };

static struct row {
    const char *outcome;
    const char *text;
    uint64_t count;
} rows[MOST_ROWS];

void write_tally(void)
{
    const char *path = getenv("PROFCHECK_COUNTS");
    if (!path || !rows[0].text) {
        return;
    }
    FILE *file = fopen(path, "a");
    if (!file) {
        err(2, "%s", path);
    }
    for (struct row *row = rows; row->text; row++) {
        if (row->count > 0) {
            fprintf(file, "%s\t%s\t%" PRIu64 "\n", row->outcome, row->text, row->count);
        }
        row->count = 0;
    }
    if (fclose(file) != 0) {
        err(2, "%s", path);
    }
}

static void count(const char *outcome, const char *text)
{
    static time_t written_at;
    if (!rows[0].text && atexit(write_tally) != 0) {
        errx(2, "the counts could not be written at exit");
    }
    struct row *row = rows;
    while (row->text && (row->text != text || row->outcome != outcome)) {
        row++;
    }
    assert(row < &rows[MOST_ROWS - 1]);
    *row = (struct row){outcome, text, row->count + 1};
    if (time(NULL) != written_at) {
        written_at = time(NULL);
        write_tally();
    }
}

void count_comparison(const char *what)
{
    count("made", what);
}

const char *skip_comparison(const char *why)
{
    count("skipped", why);
    return NULL;
}

const char *faultf(const char *format, ...)
{
    static char fault[1024];
    char text[sizeof fault];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return memcpy(fault, text, strlen(text) + 1);
}

const char *judged(const char *judge, const char *difference)
{
    count_comparison(judge);
    return difference ? faultf("%s: %s", judge, difference) : NULL;
}

const char *number_fault(const char *judge, uint64_t ours, uint64_t truth)
{
    return judged(judge, ours == truth
                             ? NULL
                             : faultf("we have %" PRIu64 ", and the judge %" PRIu64, ours, truth));
}

const char *text_fault(const char *judge, const char *ours, const char *truth)
{
    ours = ours ? ours : "";
    if (strcmp(ours, truth) == 0) {
        return judged(judge, NULL);
    }
    char shown[2][400];
    profcheck_escape(shown[0], sizeof shown[0], ours, strlen(ours));
    profcheck_escape(shown[1], sizeof shown[1], truth, strlen(truth));
    return judged(judge, faultf("we have \"%s\", and the judge \"%s\"", shown[0], shown[1]));
}
