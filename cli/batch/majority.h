/* For --mergeable. The majority is known only after the last file, so outcomes wait for it in a
 * scratch file, and memory stays flat. */
#ifndef CLI_BATCH_MAJORITY_H
#define CLI_BATCH_MAJORITY_H

#include "cli/batch/outcome.h"

/* Starts as all zeros but for `spool`. */
struct majority_vote {
    FILE *spool;
    struct profcheck_vote *votes;
    size_t vote_count;
    struct checked_file *streams; /* those that outcomes held, in order */
    size_t stream_count;
    size_t next_stream;
};

/* These three are false, with errno set, if the scratch file fails. */

bool vote_add(struct majority_vote *vote, struct outcome *outcome);

/* After the last outcome. */
bool vote_decide(struct majority_vote *vote, profcheck_kind *majority);

/* Gives the outcomes back, one for each call, in the order in which they were added. */
bool vote_replay(struct majority_vote *vote, struct outcome *outcome);

void vote_free(struct majority_vote *vote);

#endif
