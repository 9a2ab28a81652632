/* The shape of a probe-based function or inlinee is its checksum. */
#ifndef LIB_FAMILIES_SAMPLE_SHAPES_H
#define LIB_FAMILIES_SAMPLE_SHAPES_H

#include "lib/families/family.h"

void list_sample_shapes(struct context *context, const struct format *format,
                        const struct facts *checked);
void report_sample_shape(struct context *context, const void *model,
                         const struct function_shape *own, const struct function_shape *usual);

#endif
