/* What a command works with. The files are opened before the sandbox is entered. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/io/binaries.h"
#include "cli/io/output.h"

/* Each is NULL unless an option needs it. */
struct scratch_files {
    FILE *outcomes;
    FILE *list;
    FILE *test_cases;
    FILE *archives; /* those that come through pipes */
};

struct run {
    const struct arguments *arguments;
    struct outputs outputs;
    struct scratch_files scratch;
    struct binaries binaries;
};

#endif
