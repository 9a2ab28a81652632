/* Linked with --wrap, this drops each finding of the rule that $DISABLED_RULE names. */
#include "codecs/report/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
typedef void reporter(struct context *, enum rule, struct suspects, const char *, ...);
typedef void ending_reporter(struct context *, enum rule, const char *, ...);
__attribute__((format(printf, 4, 5))) reporter __real_report_range, __wrap_report_range;
__attribute__((format(printf, 3, 4))) ending_reporter __real_report_ending, __wrap_report_ending;

static bool is_enabled(enum rule rule)
{
    const char *disabled = getenv("DISABLED_RULE");
    return !disabled || strcmp(rule_catalogue[rule].id, disabled) != 0;
}

void __wrap_report_range(struct context *context, enum rule rule, struct suspects suspects,
                         const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (is_enabled(rule)) {
        __real_report_range(context, rule, suspects, "%s", message);
    }
}

void __wrap_report_ending(struct context *context, enum rule rule, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (is_enabled(rule)) {
        __real_report_ending(context, rule, "%s", message);
    }
}
/* NOLINTEND(bugprone-reserved-identifier) */
