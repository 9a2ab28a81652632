/* The shape of a probe-based function or inlinee is its checksum. */
#ifndef LIB_FAMILIES_SAMPLE_SHAPES_H
#define LIB_FAMILIES_SAMPLE_SHAPES_H

#include "codecs/sample/model.h"
#include "lib/families/family.h"

void list_sample_shapes(struct context *context, const struct format *format,
                        const struct facts *checked);

/* Says for each body of the model's content whether it is outvoted. NULL if none is, or the budget
 * is exhausted. */
const bool *outvoted_bodies(struct context *context, const struct sample_model *model,
                            const struct summing *summing);

void report_sample_shape(struct context *context, const void *model,
                         const struct function_shape *own, const struct function_shape *usual);

#endif
