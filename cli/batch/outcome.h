/* What a batch keeps of a file after its check, so that the bytes and the result can go. */
#ifndef CLI_BATCH_OUTCOME_H
#define CLI_BATCH_OUTCOME_H

#include "cli/io/input.h"
#include "cli/io/walk.h"
#include "cli/options/arguments.h"
#include "cli/report/text.h"

struct outcome {
    enum profcheck_verdict verdict;
    enum exit_status status;
    bool unlistable;   /* valid, and refused because --write-list cannot name it */
    const char *cause; /* what decided the verdict, or else the first warning; may be NULL */
    struct format_text format;
    profcheck_kind kind;
    char *path;
    char *report;
    size_t report_size;
    struct checked_file stream; /* --mergeable may need its result again */
};

/* What the outcomes of a batch depend on. */
struct judge {
    const struct arguments *arguments;
    bool coloured;
};

/* Takes over the path. */
struct outcome judge_file(const struct judge *judge, struct found_path found,
                          struct buffer *buffer);

/* Holds a valid file against the majority. That takes a second reading only if it differs. */
void judge_against(const struct judge *judge, struct outcome *outcome, profcheck_kind majority,
                   struct buffer *buffer);

void outcome_free(struct outcome *outcome);

#endif
