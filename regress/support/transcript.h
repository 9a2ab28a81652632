/* All that the library says of a file: its reports, alone and with a few partners, its dump, its
 * functions, its sums with itself and with others, and some of its conversions. */
#ifndef REGRESS_SUPPORT_TRANSCRIPT_H
#define REGRESS_SUPPORT_TRANSCRIPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ci/unchanged takes this from a build of another commit, so it uses none of the project's types.
 */
struct transcribed {
    const uint8_t *text; /* lasts until the next call; what is not text is given by its hash */
    size_t size;
    bool is_steady; /* false if the words depend on the build */
};

struct transcribed transcribe(const uint8_t *data, size_t size);

#endif
