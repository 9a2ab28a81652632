/* The cases in which we know that we differ from LLVM, and mean to. docs/fuzzing.md gives the
 * reason for each, and regress/fuzzed has an input.
 *
 * Each function counts a skipped comparison if it applies, and names the disagreement on standard
 * error the first time. */
#ifndef FUZZ_PROPERTIES_DISAGREEMENTS_H
#define FUZZ_PROPERTIES_DISAGREEMENTS_H

#include "fuzz/properties/properties.h"

/* A file that we accept, as one release reads it. */
struct reading {
    struct dumped ours;
    unsigned major;
};

/* Covers single values, value sites and lists of build ids. It takes a struct reading. */
bool is_known_difference(const struct difference *difference, const void *reading);

bool is_known_error(const struct reading *reading, const char *error);

/* For an error of ours on a file that LLVM wrote, and read back to that content. */
bool is_known_refusal(struct bytes file, struct item content,
                      const struct profcheck_finding *finding);

#endif
