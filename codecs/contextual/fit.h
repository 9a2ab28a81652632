/* Makes a contextual profile fit one layout. */
#ifndef CODECS_CONTEXTUAL_FIT_H
#define CODECS_CONTEXTUAL_FIT_H

#include "codecs/contextual/order.h"
#include "codecs/report/fitting.h"

/* Drops what the form lacks, and notes each loss. For a model that is sorted. */
void contextual_fit(struct fitting *fitting, struct contextual_model *model,
                    enum contextual_form form);

#endif
