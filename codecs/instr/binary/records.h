/* Decodes the names and data records of an instrumented binary. They are the arrays that the
 * runtime copies into a raw profile, without the header that would tell their version. */
#ifndef CODECS_INSTR_BINARY_RECORDS_H
#define CODECS_INSTR_BINARY_RECORDS_H

#include "codecs/document/tree.h"
#include "codecs/object/instrumented.h"

/* An object without these sections has no functions. False, with a finding or an exhausted budget,
 * if they cannot be read. Before LLVM 3.9 names are bare bytes, and none of this is read. */
MUST_USE bool read_instrumented(struct context *context, const struct object *object,
                                bool has_bare_names, struct instrumented *program);

/* Whether the first data record points at its name, as before LLVM 3.9. */
MUST_USE bool detect_bare_names(struct context *context, const struct object *object,
                                bool *has_bare_names);

/* The version of the profiles that it writes, or 0. Without the symbol that states it, this is the
 * newest version that has such records. False, with a finding, if the symbols cannot be read. */
MUST_USE bool find_raw_version(struct context *context, const struct instrumented *program,
                               uint32_t *version);

void dump_instrumented(const struct instrumented *programs, size_t count, struct node *content);

#endif
