/* What a build of another commit offers, as a module: its transcript of a file. */
#ifndef REGRESS_UNCHANGED_BASELINE_H
#define REGRESS_UNCHANGED_BASELINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* It uses none of the project's types, since those change from commit to commit. */
struct transcribed {
    const uint8_t *text; /* lasts until the next call */
    size_t size;
    bool is_steady; /* see write_transcript */
};

struct transcribed transcribe(const uint8_t *data, size_t size);

#endif
