/* Gives libdw the sections that we have taken, and nothing else. It never sees the binary itself,
 * so it inflates nothing, and finds no name of another file to open. */
#ifndef CODECS_DWARF_READ_SESSION_H
#define CODECS_DWARF_READ_SESSION_H

#include "codecs/dwarf/read/sections.h"

#include <elfutils/libdw.h>

typedef bool session_task(Dwarf *dwarf, void *state);

/* Runs a task that keeps all of its memory in arenas: if libdw gets none, the task ends there and
 * then. False with a finding or an exhausted budget. */
MUST_USE bool run_with_libdw(struct context *context, const struct debug_sections *sections,
                             session_task *task, void *state);

/* Reports libdw's last error, which came as it read `what`. Returns false. */
bool report_libdw_error(struct context *context, uint64_t offset, const char *what);

#endif
