/* What the section table of an ExtBinary file says, apart from where things are. */
#ifndef VALIDATORS_SAMPLE_EXT_FLAGS_H
#define VALIDATORS_SAMPLE_EXT_FLAGS_H

#include "codecs/sample/ext/ext.h"

/* Checks types and flags, narrows the readers by them, and describes the sections. False if the
 * flags leave it unclear how to read on. */
MUST_USE bool check_ext_flags(struct context *context, const struct ext_file *file);

#endif
