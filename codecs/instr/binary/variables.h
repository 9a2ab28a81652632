/* The variables of an instrumented binary that steer the profile runtime. */
#ifndef CODECS_INSTR_BINARY_VARIABLES_H
#define CODECS_INSTR_BINARY_VARIABLES_H

#include "codecs/object/instrumented.h"

/* Sets the program's version and continuous mode, as far as its symbols tell them. False, with a
 * finding or an exhausted budget, if it writes a raw version after `newest_version`. */
MUST_USE bool take_runtime_variables(struct context *context, uint32_t newest_version,
                                     struct instrumented *program);

#endif
