/* Suits the hints of a check's findings to this very file. */
#ifndef LIB_CHECK_ADVICE_H
#define LIB_CHECK_ADVICE_H

#include "lib/check/checked.h"

/* For the findings in `context`. `llvm` is the release that must read the file, or 0. */
void improve_hints(const struct checked *checked, struct context *context, unsigned llvm);

#endif
