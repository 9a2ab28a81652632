#ifndef LIB_FAMILIES_MEMPROF_FAMILY_H
#define LIB_FAMILIES_MEMPROF_FAMILY_H

#include "codecs/memprof/model.h"
#include "lib/api/result.h"

/* Decodes the section or the YAML of a well-formed file into a model whose arena is set. False
 * when the file has neither, or the budget is exhausted. */
bool load_memprof(struct context *context, const struct format *format,
                  struct memprof_model *model);

/* Where the indexed container, which is the other family's, keeps the section. */
bool find_memprof_section(struct context *context, struct reader *section);

#endif
