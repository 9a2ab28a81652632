/* Decodes the names and data records of an instrumented binary. They are the arrays that the
 * runtime copies into a raw profile, without the header that would tell their version. */
#ifndef CODECS_INSTR_BINARY_RECORDS_H
#define CODECS_INSTR_BINARY_RECORDS_H

#include "codecs/document/tree.h"
#include "codecs/object/instrumented.h"

/* An object without these sections has no functions. False, with a finding or an exhausted budget,
 * if they cannot be read, or are of a later raw version. Before LLVM 3.9 names are bare bytes, and
 * only the version is read. */
MUST_USE bool take_instrumented(struct context *context, const struct object *object,
                                bool has_bare_names, struct instrumented *program);

/* Whether the first data record points at its name, as before LLVM 3.9. */
MUST_USE bool detect_bare_names(struct context *context, const struct object *object,
                                bool *has_bare_names);

void dump_instrumented(const struct instrumented *programs, size_t count, struct node *content);

#endif
