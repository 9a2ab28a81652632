/* What every command does with a result: print it, and turn it into an exit status. */
#ifndef CLI_REPORT_REPORT_H
#define CLI_REPORT_REPORT_H

#include "cli/options/arguments.h"
#include "cli/report/terminal.h"

/* `result` is NULL if memory ran out. */
enum exit_status status_of(const struct arguments *arguments, const profcheck_result *result);

void put_output(FILE *stream, struct profcheck_output output);

/* False, with a message, when there is no memory for the report. */
bool write_report(const struct arguments *arguments, enum output_format format,
                  struct terminal terminal, const char *path, profcheck_result *result);

/* The same, coloured if the stream is a terminal. */
bool put_report(const struct arguments *arguments, enum output_format format, FILE *stream,
                const char *path, profcheck_result *result);

#endif
