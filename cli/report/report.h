/* What every command does with a result: print it, and turn it into an exit status. */
#ifndef PROFCHECK_CLI_REPORT_REPORT_H
#define PROFCHECK_CLI_REPORT_REPORT_H

#include "cli/options/arguments.h"
#include "cli/report/terminal.h"

struct report {
    const char *path;
    profcheck_result *result; /* NULL if memory ran out */
    bool accepted;
    bool is_tolerated;    /* refused, within --allow-refused */
    bool is_of_run;       /* and so of no file */
    const char *old_path; /* these two for a diff */
    const struct profcheck_diff *diff;
};

/* `result` is NULL if memory ran out. */
enum exit_status status_of(const struct arguments *arguments, const profcheck_result *result);

/* Whether --strict refuses it. */
bool fails_strictness(const struct arguments *arguments, const profcheck_result *result);

/* The finding that decided the verdict, or else the first warning; NULL if there is none. */
const struct profcheck_finding *cause_of(const profcheck_result *result);

void put_output(FILE *stream, struct profcheck_output output);

/* One of several reports. False, with a message, when there is no memory for it. */
bool write_report(const struct arguments *arguments, enum output_format format,
                  struct terminal terminal, struct report report);

/* A report that stands alone, coloured if the stream is a terminal. */
bool put_report(const struct arguments *arguments, enum output_format format, FILE *stream,
                struct report report);

#endif
