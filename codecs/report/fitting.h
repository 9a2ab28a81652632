/* Fitting a model to a target: what one LLVM release must read, and what had to go for that. */
#ifndef CODECS_REPORT_FITTING_H
#define CODECS_REPORT_FITTING_H

#include "codecs/report/context.h"

struct loss {
    const char *what; /* completes "the target cannot hold" */
    uint64_t count;   /* 0 for what there is only one of */
    struct bytes first_name;
};

struct fitting {
    struct context *context;
    uint32_t version;
    unsigned release;
    bool sparse; /* functions that never ran are to go, which is no loss */
    LIST(struct loss) losses;
};

/* These record that the output lacks `what`, which is a constant: something of which there is only
 * one; `count` more of something, which may be 0; and one more of something that has a name. */
void note_loss(struct fitting *fitting, const char *what);
void note_losses(struct fitting *fitting, const char *what, uint64_t count);
void note_named_loss(struct fitting *fitting, const char *what, struct bytes name);

/* Names every loss, in as few findings as they fit. `target` is the subject of the message. */
void report_losses(const struct fitting *fitting, enum rule rule, const char *target);

/* Whether the release that the output is made for reads the feature. */
static inline bool release_reads(const struct fitting *fitting, const struct feature *feature)
{
    return releases_include(feature->readers, fitting->release);
}

#endif
