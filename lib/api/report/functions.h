/* The parts of a report that speak of functions. */
#ifndef PROFCHECK_LIB_API_REPORT_FUNCTIONS_H
#define PROFCHECK_LIB_API_REPORT_FUNCTIONS_H

#include "lib/api/report/names.h"

void add_hottest(struct namer namer, struct node *report, const profcheck_functions *functions,
                 size_t top);
void add_named_functions(struct namer namer, struct node *report,
                         const profcheck_functions *functions, const char *name);
void add_diff(struct namer namer, struct node *report, const struct profcheck_diff *diff);

#endif
