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
    LIST(struct loss) losses;
};

/* These add to the loss with that description, which is a constant. */
void lose(struct fitting *fitting, const char *what);
void lose_some(struct fitting *fitting, const char *what, uint64_t count);
void lose_named(struct fitting *fitting, const char *what, struct bytes name);

/* Names every loss, in as few findings as they fit. `target` is the subject of the message. */
void report_losses(const struct fitting *fitting, enum rule rule, const char *target);

#endif
