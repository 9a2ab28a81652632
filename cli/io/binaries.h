/* The binaries that --binary names, each by itself or through its folder. */
#ifndef CLI_IO_BINARIES_H
#define CLI_IO_BINARIES_H

#include "cli/options/arguments.h"
#include "cli/report/terminal.h"

#include <stdatomic.h>

struct binaries {
    struct profcheck_binary *given; /* for the options */
    struct opened_binary {
        profcheck_result *result;
        struct binary_source *source;
        char *path;
        atomic_bool has_profile;
    } *opened;
    size_t count;
    size_t capacity;
};

/* Sets them in the options. False, with a message, if one cannot be used or there is none. */
bool binaries_open(struct binaries *binaries, struct arguments *arguments);
void binaries_close(struct binaries *binaries);

/* Notes those that a profile belongs to. Any thread may call it. */
void binaries_note_profile(struct binaries *binaries, const profcheck_result *profile);

/* Of several binaries, names the instrumented ones that no profile came from. */
void print_binaries_without_profile(FILE *stream, const char *prefix,
                                    const struct binaries *binaries);

#endif
