/* A raw MemProf profile with its binary is a profile of the other MemProf family. */
#ifndef LIB_FAMILIES_MEMPROF_RAW_SYMBOLISED_H
#define LIB_FAMILIES_MEMPROF_RAW_SYMBOLISED_H

#include "codecs/memprof/content.h"
#include "lib/families/registry.h"

extern const struct symbolising_ops memprof_symbolising_ops;

/* Fills an empty content from the context's input, for a match that has a program. Fails only by
 * exhausting the budget. */
MUST_USE bool load_symbolised(const struct match *match, struct context *context,
                              struct memprof_content *content);

/* The family's `list_functions`. */
void list_symbolised_functions(struct context *context, void *profiles, struct binary_names *names,
                               struct function_list *list);

#endif
