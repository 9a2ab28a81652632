/* The outcomes of a batch that cannot be reported yet, since later files may change them. They wait
 * in a scratch file, so that memory takes only a few bytes for each. */
#ifndef CLI_BATCH_LEDGER_H
#define CLI_BATCH_LEDGER_H

#include "cli/batch/outcome.h"

/* All zeros but for the file is an empty one. */
struct ledger {
    FILE *file;
    uint64_t size;
    uint64_t position;
    bool is_reading;
    uint64_t *offsets; /* of each outcome's latest record */
    size_t count;
    struct checked_file *streams; /* which cannot be read again */
    size_t stream_count;
};

/* Both are false, with errno set, if the file fails. `index` may be that of a new last outcome. A
 * stream moves from the outcome to the ledger, and back if it is wanted. */
bool ledger_put(struct ledger *ledger, size_t index, struct outcome *outcome);
bool ledger_get(struct ledger *ledger, size_t index, bool wants_stream, struct outcome *outcome);

void ledger_free(struct ledger *ledger);

#endif
