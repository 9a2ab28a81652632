/* Checks a whole MemProf profile. The outcome is in the context's findings. */
#ifndef VALIDATORS_MEMPROF_VALIDATE_H
#define VALIDATORS_MEMPROF_VALIDATE_H

#include "codecs/report/context.h"

void memprof_validate_section(struct context *context, struct reader bytes);
void memprof_validate_raw(struct context *context);
void memprof_validate_yaml(struct context *context);

#endif
