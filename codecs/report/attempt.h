/* A shortcut that a check tries. If it is dropped, the context and its budget are as before. */
#ifndef CODECS_REPORT_ATTEMPT_H
#define CODECS_REPORT_ATTEMPT_H

#include "codecs/report/context.h"

/* It points into itself, so it must not move. */
struct attempt {
    struct context context;
    struct context *parent;
    struct budget budget_before;
    struct arena scratch;
    struct arena kept;
};

/* For a context that has neither findings nor a description yet. */
void attempt_begin(struct attempt *attempt, struct context *parent);

/* Gives the parent the attempt's facts, description, readers and memory if it `succeeded` and has
 * no finding. Returns whether it did. */
MUST_USE bool attempt_end(struct attempt *attempt, bool succeeded);

/* Whether nothing was reported, not even a warning, and no limit was reached. */
static inline bool is_spotless(const struct context *context)
{
    return context->findings.verdict == PROFCHECK_VALID && context->findings.listed.count == 0 &&
           context->findings.omitted == 0 && !context->budget->exhausted;
}

#endif
