/* The line of totals under the report of an lcov file. */
#ifndef CLI_COVERAGE_TOTALS_H
#define CLI_COVERAGE_TOTALS_H

#include <profcheck.h>
#include <stdio.h>

void print_coverage_totals(FILE *stream, const struct profcheck_coverage_totals *totals);

#endif
