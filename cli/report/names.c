#include "cli/report/names.h"

#include "cli/names/demangle.h"
#include "cli/report/terminal.h"

static bool shows_stored;

void show_stored_names(void)
{
    shows_stored = true;
}

void print_name(FILE *stream, const char *name)
{
    char readable[PROFCHECK_READABLE_NAME_SIZE];
    print_escaped(stream, !shows_stored && demangle(name, readable) ? readable : name);
}

const char *shown_message(const struct profcheck_finding *finding)
{
    return shows_stored ? finding->message : finding->readable_message;
}
