/* Checks a whole instrumentation profile. The outcome is in the context's findings. */
#ifndef VALIDATORS_INSTR_VALIDATE_H
#define VALIDATORS_INSTR_VALIDATE_H

#include "codecs/report/context.h"

void instr_raw_validate(struct context *context);
void instr_text_validate(struct context *context);

/* True if the file has a MemProf section, which is then left to the caller to check. */
MUST_USE bool indexed_validate(struct context *context, struct reader *memprof);

#endif
