/* Findings as the workflow commands of GitHub Actions, which become annotations. */
#ifndef PROFCHECK_CLI_REPORT_GITHUB_H
#define PROFCHECK_CLI_REPORT_GITHUB_H

#include "cli/report/report.h"

/* A line for each rule that the file breaks, and for a diff one with its figures. */
void print_annotations(FILE *stream, struct report report);

/* For a run that fails as a whole. */
void print_run_error(FILE *stream, const char *message);

#endif
