/* What the rest of the library needs of the sample family. */
#ifndef LIB_FAMILIES_SAMPLE_FAMILY_H
#define LIB_FAMILIES_SAMPLE_FAMILY_H

#include "codecs/sample/content.h"
#include "lib/families/registry.h"

/* Decodes a well-formed file of one of the sample formats. */
bool load_samples(struct context *context, const struct format *format, struct sample_model *model);

#endif
