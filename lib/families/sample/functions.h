/* Lists the functions of a sample profile. Each has the lines and calls of its inlinees too. */
#ifndef LIB_FAMILIES_SAMPLE_FUNCTIONS_H
#define LIB_FAMILIES_SAMPLE_FUNCTIONS_H

#include "lib/families/function_list.h"

void list_sample_functions(struct context *context, void *erased, struct binary_names *names,
                           struct function_list *list);

#endif
