/* The sum of contextual profiles: the union of their trees. It copies what it keeps. */
#ifndef CODECS_CONTEXTUAL_SUM_H
#define CODECS_CONTEXTUAL_SUM_H

#include "codecs/base/interner.h"
#include "codecs/contextual/model.h"
#include "codecs/report/summing.h"

struct contextual_sum {
    struct summing *summing;
    struct contextual_model model; /* in the order of first appearance, in the newest form seen */
    struct interner node_keys;
};

void contextual_sum_init(struct contextual_sum *sum, struct summing *summing);

/* False if nothing was added: the context's budget is exhausted, or it has a finding. Other
 * failures show in the sum's budget. Each function must have the shape that it has in the sum.
 */
MUST_USE bool contextual_sum_add(struct contextual_sum *sum, struct context *context,
                                 const struct contextual_model *model, uint64_t weight);

#endif
