/* The cases in which we know that we differ from LLVM, and mean to. docs/fuzzing.md gives the
 * reason for each, and regress/fuzzed has an input. */
#ifndef FUZZ_PROPERTIES_DISAGREEMENTS_H
#define FUZZ_PROPERTIES_DISAGREEMENTS_H

#include "fuzz/items.h"

#include <profcheck.h>

struct dispute {
    struct bytes file;
    const profcheck_result *result;
    unsigned major;
    bool we_refuse; /* a file that LLVM wrote; otherwise we accept the file, as: */
    struct item content;
    struct item layout;
    const char *detail; /* our rule and message, LLVM's error, or where the contents differ */
};

/* Names each on standard error, the first time that it is met. */
bool is_known_disagreement(const struct dispute *dispute);

#endif
