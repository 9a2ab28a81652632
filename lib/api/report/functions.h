/* The parts of a report that speak of functions. */
#ifndef PROFCHECK_LIB_API_REPORT_FUNCTIONS_H
#define PROFCHECK_LIB_API_REPORT_FUNCTIONS_H

#include "codecs/document/tree.h"

void add_hottest(struct node *report, const profcheck_functions *functions, size_t top);
void add_named_functions(struct node *report, const profcheck_functions *functions,
                         const char *name);
void add_diff(struct node *report, const struct profcheck_diff *diff);

#endif
