/* All that the library says of a file: its reports, alone and with a few partners, its dump, its
 * merges with variants of itself and with others, and some of its conversions.
 *
 * ci/unchanged has each commit compile its own transcript, so the two need not share a public
 * header. Only this structure and the form of the text must stay the same. */
#ifndef REGRESS_UNCHANGED_TRANSCRIPT_H
#define REGRESS_UNCHANGED_TRANSCRIPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each line has a step, a tab, and JSON: a report, or the hash of some output. */
struct transcribed {
    const uint8_t *text; /* lasts until the next call */
    size_t size;
    bool is_steady; /* false if the words depend on the build */
};

struct transcribed transcribe(const uint8_t *data, size_t size);

#endif
