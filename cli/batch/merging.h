/* The sum of a batch. Each file is added as it comes, in the hope that the first is of the
 * majority's kind and that all agree on the shapes. Only if that fails are the files read a second
 * time. */
#ifndef PROFCHECK_CLI_BATCH_MERGING_H
#define PROFCHECK_CLI_BATCH_MERGING_H

#include "cli/batch/outcome.h"

/* All zeros is that of a batch which merges nothing. */
struct merging {
    profcheck_merge *merge;
    profcheck_kind kind; /* of the first file */
    bool has_failed;
};

struct merging merging_begin(const struct arguments *arguments);

/* In the order of the batch, after the file's shapes have voted. */
void merging_add(struct merging *merging, const struct batch_settings *settings,
                 const struct outcome *outcome);

/* After the last file. NULL if the sum is right as it is. Otherwise it is dropped, and this is an
 * empty one to add the majority to. */
profcheck_merge *merging_restart_if_wrong(struct merging *merging,
                                          const struct batch_settings *settings,
                                          profcheck_kind majority);

/* The caller frees it. NULL for a batch that merges nothing. */
profcheck_result *merging_end(struct merging *merging);

#endif
