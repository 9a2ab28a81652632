/* A line on standard error that says how far a batch is, if that is a terminal. */
#ifndef CLI_BATCH_PROGRESS_H
#define CLI_BATCH_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct progress {
    bool wanted;
    bool visible;
    int64_t drawn_at; /* in tenths of a second */
    uint64_t checked;
    uint64_t refused;
};

struct progress progress_start(bool quiet);
void progress_count(struct progress *progress, bool refused);

/* Makes way for other output, until the next count. */
void progress_hide(struct progress *progress);

#endif
