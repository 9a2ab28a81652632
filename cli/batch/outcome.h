/* What a batch keeps of a file after its check, so that the bytes and the result can go. */
#ifndef CLI_BATCH_OUTCOME_H
#define CLI_BATCH_OUTCOME_H

#include "cli/io/binaries.h"
#include "cli/io/input.h"
#include "cli/io/output.h"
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
    size_t folder_length;
    bool is_own;
    char *report;
    size_t report_size;
    uint64_t size;
    uint64_t weight;
    /* Until a merge has added it; and a stream, which cannot be read again, until the majority is
     * known. */
    struct checked_file file;
};

/* What the outcomes of a batch depend on. */
struct batch_settings {
    const struct arguments *arguments;
    struct profcheck_options options; /* for the inputs */
    struct terminal look;             /* of the reports; its stream is not for the threads */
    profcheck_shapes *shapes;         /* with --mergeable */
    pthread_mutex_t *shapes_lock;
    pthread_mutex_t *heavy_lock; /* see check_within_share */
    struct binaries *binaries;
    const struct output *list;
};

/* Takes over the path. `turn` is its place in the batch. */
struct outcome outcome_of_path(const struct batch_settings *settings, struct found_path found,
                               uint64_t turn);

/* Whether the majority has a say in what becomes of the file. */
bool is_candidate(const struct outcome *outcome);

/* Reads a candidate again, holds it against the majority, and adds it to `merge` unless that is
 * NULL. */
void hold_against_majority(const struct batch_settings *settings, struct outcome *outcome,
                           profcheck_kind majority, profcheck_merge *merge);

/* For the output of a merge. Takes over the result. */
struct outcome outcome_of_output(const struct batch_settings *settings, profcheck_result *result,
                                 enum exit_status status);

void outcome_free(struct outcome *outcome);

#endif
