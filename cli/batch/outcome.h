/* What a batch keeps of a file after its check, so that the bytes and the result can go. */
#ifndef CLI_BATCH_OUTCOME_H
#define CLI_BATCH_OUTCOME_H

#include "cli/archive/unpacker.h"
#include "cli/io/input.h"
#include "cli/io/output.h"
#include "cli/io/walk.h"
#include "cli/options/arguments.h"
#include "cli/report/text.h"

#include <pthread.h>

/* It has no padding, and no pointer but to a constant, so that it can be stored as it is. */
struct judgement {
    struct format_text format;
    const char *cause; /* what decided the verdict, or else the first warning; may be NULL */
    uint64_t weight;
    struct member_id member;
    size_t folder_length;
    uint8_t verdict;
    uint8_t status;  /* an enum exit_status */
    bool unlistable; /* valid, and refused because --write-list cannot name it */
    bool is_binary;  /* and so is in no list for a merge */
    bool is_own;
    bool is_passed_over; /* by --allow-empty */
    bool was_matched;
    bool is_broken_archive; /* which nothing excuses, since any number of files may be lost */
};

enum wording { AS_JUDGED, AS_TOLERATED, WORDING_COUNT };

struct outcome {
    struct judgement judged;
    char *path;
    uint64_t size;
    /* The second is only for a refusal that --allow-refused may excuse, where that shows. */
    struct text_in_memory reports[WORDING_COUNT];
    struct checked_file file; /* until the batch has taken it */
};

/* What the outcomes of a batch depend on. */
struct batch_settings {
    const struct arguments *arguments;
    struct profcheck_options options; /* for the inputs */
    struct terminal look;             /* of the reports; its stream is not for the threads */
    pthread_mutex_t *heavy_lock;      /* see check_within_share */
    const struct output *list;
    struct unpacker *unpacker; /* may be NULL */
};

/* Takes over the path and the file. With --mergeable, the outcome still lacks its judgement. */
struct outcome outcome_of_path(const struct batch_settings *settings, struct found_path found);

/* Reads the file of an earlier outcome once more, unless it has kept it. */
void check_again(const struct batch_settings *settings, struct outcome *outcome);

/* Judges the outcome's file, and renews its reports. `merge` decides too, unless it is NULL. */
void judge_file(const struct batch_settings *settings, struct outcome *outcome,
                profcheck_merge *merge);

/* For the output of a merge, and for the findings on a run. */
struct outcome outcome_of_result(const struct batch_settings *settings, struct report report,
                                 enum exit_status status);

void outcome_free(struct outcome *outcome);

#endif
