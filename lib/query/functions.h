/* The functions of a checked profile, hottest first. */
#ifndef PROFCHECK_LIB_QUERY_FUNCTIONS_H
#define PROFCHECK_LIB_QUERY_FUNCTIONS_H

#include "lib/check/checked.h"
#include "lib/families/function_list.h"

struct profcheck_functions {
    struct function_list list;
    struct profcheck_activity activity;
    profcheck_demangler *demangle;
};

/* In the context's kept arena, and sorted unless they are for comparing. NULL for a file that has
 * no counts by function; and with a finding or an exhausted budget, for one that has. */
profcheck_functions *functions_of(const struct checked *checked, struct context *context,
                                  enum list_purpose purpose, size_t hottest_count);

/* Adds the total count and the number of functions that ran to the description of a check, before
 * it ends. They are left out where that would pass a limit, since the file is no worse for it.
 * If the options ask for the hottest functions, the same pass gives those, in `listing`. Otherwise
 * it gives NULL, and leaves that unused. */
const profcheck_functions *describe_activity(struct checked *checked, struct operation *listing);

#endif
