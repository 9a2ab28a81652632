/* What a batch keeps of a file after its check, so that the bytes and the result can go. */
#ifndef CLI_BATCH_OUTCOME_H
#define CLI_BATCH_OUTCOME_H

#include "cli/io/binaries.h"
#include "cli/io/input.h"
#include "cli/io/walk.h"
#include "cli/options/arguments.h"
#include "cli/report/text.h"

#include <pthread.h>

struct outcome {
    enum profcheck_verdict verdict;
    enum exit_status status;
    bool unlistable;   /* valid, and refused because --write-list cannot name it */
    bool is_binary;    /* and so is in no list for a merge */
    const char *cause; /* what decided the verdict, or else the first warning; may be NULL */
    struct format_text format;
    profcheck_kind kind;
    char *path;
    char *report;
    size_t report_size;
    struct checked_file stream; /* --mergeable may need its result again */
};

/* What the outcomes of a batch depend on. */
struct batch_settings {
    const struct arguments *arguments;
    bool coloured;
    profcheck_shapes *shapes; /* with --mergeable */
    pthread_mutex_t *shapes_lock;
    pthread_mutex_t *heavy_lock; /* see check_within_share */
    struct binaries *binaries;
};

/* Takes over the path. `turn` is its place in the batch. */
struct outcome outcome_of_path(const struct batch_settings *settings, struct found_path found,
                               uint64_t turn);

/* Holds a valid file against the majority. That takes a second reading only if it
 * differs, or if some files differ on a function's shape. */
void hold_against_majority(const struct batch_settings *settings, struct outcome *outcome,
                           profcheck_kind majority);

void outcome_free(struct outcome *outcome);

#endif
