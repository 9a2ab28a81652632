/* Drops from a coverage mapping what an older version or release cannot hold. */
#ifndef CODECS_COVERAGE_TRANSFORM_FIT_H
#define CODECS_COVERAGE_TRANSFORM_FIT_H

#include "codecs/coverage/content.h"
#include "codecs/report/fitting.h"

/* With `as_it_was`, no release was asked for, and all stays that the version can hold. `readers`
 * are the releases that are known to find the conditions of its MC/DC decisions. */
void coverage_fit(struct fitting *fitting, struct coverage_model *model, bool as_it_was,
                  release_set readers);

#endif
