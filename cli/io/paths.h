/* The files of a batch, one at a time: those of the operands, then those of --files-from. */
#ifndef CLI_IO_PATHS_H
#define CLI_IO_PATHS_H

#include "cli/archive/unpacker.h"
#include "cli/io/output.h"
#include "cli/io/walk.h"

#include <stdio.h>

struct paths {
    const struct arguments *arguments;
    size_t next_operand;
    uint64_t weight; /* of the operand or entry that is being walked */
    struct walk walk;
    struct unpacker *unpacker; /* NULL if an archive is a file like any other */
    FILE *list;                /* NULL once it has ended */
    char *line;
    size_t line_capacity;
    bool past_first_line;
    bool failed; /* the list could not be read to its end, and a message has said so */
};

/* False, with a message, if the list cannot be opened. */
bool paths_open(struct paths *paths, const struct arguments *arguments,
                const struct outputs *outputs, struct unpacker *unpacker);

/* False past the last. */
bool paths_next(struct paths *paths, struct found_path *found);

/* False only if there are certainly no more. */
bool paths_may_go_on(const struct paths *paths);

void paths_close(struct paths *paths);

#endif
