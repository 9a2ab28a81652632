/* For --mergeable. The majority is known only after the last file, so outcomes wait for it in a
 * scratch file, and memory stays flat. */
#ifndef CLI_BATCH_MAJORITY_H
#define CLI_BATCH_MAJORITY_H

#include "cli/batch/outcome.h"

/* Starts as all zeros but for `spool`. */
struct ballot {
    FILE *spool;
    struct profcheck_vote *votes;
    size_t vote_count;
    struct checked_file *streams; /* those that outcomes held, in order */
    size_t stream_count;
    size_t next_stream;
};

/* These three are false, with errno set, if the scratch file fails. */

bool ballot_add(struct ballot *ballot, struct outcome *outcome);

/* After the last outcome. */
bool ballot_decide(struct ballot *ballot, profcheck_kind *majority);

/* Gives the outcomes back, one for each call, in the order in which they were added. */
bool ballot_replay(struct ballot *ballot, struct outcome *outcome);

void ballot_free(struct ballot *ballot);

#endif
