/* Checks contextual profiles. */
#ifndef VALIDATORS_CONTEXTUAL_VALIDATE_H
#define VALIDATORS_CONTEXTUAL_VALIDATE_H

#include "codecs/report/context.h"

void contextual_validate_bitstream(struct context *context);
void contextual_validate_yaml(struct context *context);

#endif
