/* Checks the coverage mapping of a binary. */
#ifndef VALIDATORS_COVERAGE_VALIDATE_H
#define VALIDATORS_COVERAGE_VALIDATE_H

#include "codecs/coverage/section/section.h"

/* Checks the functions of one object, and adds to the program those that have counters but no data
 * record. */
void coverage_check_functions(struct context *context, const struct coverage_sections *sections,
                              struct instrumented *program);

/* Settles the file's version, and which releases of llvm-cov read it. `objects` has one item for
 * each object of the file. */
void coverage_check_readers(struct context *context, const struct object_file *file,
                            const struct coverage_sections *objects);

#endif
