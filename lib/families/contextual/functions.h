/* Lists the functions of a contextual profile, each with the sum of its contexts' counters. */
#ifndef LIB_FAMILIES_CONTEXTUAL_FUNCTIONS_H
#define LIB_FAMILIES_CONTEXTUAL_FUNCTIONS_H

#include "lib/families/function_list.h"

/* The family's `list_functions`. */
void list_contextual_functions(struct context *context, void *erased, struct binary_names *names,
                               struct function_list *list);

#endif
