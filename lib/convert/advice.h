/* A hint names a remedy only if it works on this very file, so the remedy is tried. */
#ifndef LIB_CONVERT_ADVICE_H
#define LIB_CONVERT_ADVICE_H

#include "lib/check/checked.h"

/* Gives the findings of `context` better hints where it can. `llvm` is the release that was to read
 * the file. The trials have budgets of their own, and leave no findings. */
void improve_hints(const struct checked *checked, struct context *context, unsigned llvm);

#endif
