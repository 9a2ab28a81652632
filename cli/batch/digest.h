/* Keeps the text of a batch short. While the reports are few it holds them all; of many, it keeps
 * each cause once, with a few of its files. */
#ifndef CLI_BATCH_DIGEST_H
#define CLI_BATCH_DIGEST_H

#include "cli/batch/outcome.h"

enum { MAX_DIGEST_CAUSES = 256, PATHS_PER_CAUSE = 2 };

struct digested_cause {
    const char *id;
    bool refuses;
    uint64_t files;
    char *report;                 /* of the first */
    char *paths[PATHS_PER_CAUSE]; /* of the next */
};

/* All zeros is an empty one. */
struct digest {
    struct text_in_memory whole;
    uint64_t reports;
    uint64_t lines;
    struct digested_cause causes[MAX_DIGEST_CAUSES];
    size_t cause_count;
};

void digest_add(struct digest *digest, const struct outcome *outcome);

/* Whether all its reports fit the log, beside `other_lines`. */
bool digest_is_short(const struct digest *digest, uint64_t other_lines);

/* Prints them all, or else the causes. Either leaves the digest empty. */
void print_whole(FILE *stream, struct digest *digest);
void print_causes(struct terminal terminal, struct digest *digest);

#endif
