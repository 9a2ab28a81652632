#include "cli/archive/fault.h"

#include "cli/io/input.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool set_fault(struct archive_fault *fault, const char *rule, const char *format, ...)
{
    if (!fault->rule) {
        va_list values;
        va_start(values, format);
        vsnprintf(fault->message, sizeof fault->message, format, values);
        va_end(values);
        fault->rule = rule;
    }
    return false;
}

bool set_system_fault(struct archive_fault *fault, int error)
{
    return set_fault(fault, rule_for_error(error), "%s", strerror(error));
}
