#include "cli/batch/progress.h"

#include "cli/report/terminal.h"

#include <inttypes.h>
#include <time.h>

#define ERASE_LINE "\033[K"

struct progress progress_start(bool quiet)
{
    return (struct progress){.wanted = !quiet && takes_control_codes(stderr)};
}

static int64_t tenths_of_seconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 10 + now.tv_nsec / 100000000;
}

void progress_count(struct progress *progress, bool refused)
{
    progress->checked++;
    progress->refused += refused;
    if (!progress->wanted || progress->checked == 1) {
        return;
    }
    const int64_t now = tenths_of_seconds();
    if (!progress->visible || now != progress->drawn_at) {
        /* The cursor goes back, so that whatever else reaches the terminal starts a line. */
        fprintf(stderr, "checked %" PRIu64 " files, %" PRIu64 " refused" ERASE_LINE "\r",
                progress->checked, progress->refused);
        progress->visible = true;
        progress->drawn_at = now;
    }
}

void progress_hide(struct progress *progress)
{
    if (progress->visible) {
        fputs(ERASE_LINE, stderr);
        progress->visible = false;
    }
}
