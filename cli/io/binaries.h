/* The binaries that --binary names, each by itself or through its folder. */
#ifndef CLI_IO_BINARIES_H
#define CLI_IO_BINARIES_H

#include "cli/options/arguments.h"
#include "cli/report/terminal.h"

struct binaries {
    struct profcheck_binary *given; /* for the options */
    struct opened_binary {
        profcheck_result *result;
        struct binary_source *source;
        char *path;
    } *opened;
    size_t count;
    size_t capacity;
};

/* Sets them in the options. False, with a message, if one cannot be used or there is none. */
bool binaries_open(struct binaries *binaries, struct arguments *arguments);
void binaries_close(struct binaries *binaries);

#endif
