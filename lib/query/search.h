/* Finds a profile's functions by name. */
#ifndef PROFCHECK_LIB_QUERY_SEARCH_H
#define PROFCHECK_LIB_QUERY_SEARCH_H

#include "lib/query/functions.h"

/* See profcheck_find_function. */
const struct profcheck_function *find_function(const profcheck_functions *functions,
                                               const char *name,
                                               const struct profcheck_function *previous);

#endif
