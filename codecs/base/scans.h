/* Passes over long runs of input, in a form that compilers turn into vector instructions. */
#ifndef CODECS_BASE_SCANS_H
#define CODECS_BASE_SCANS_H

#include "codecs/base/reader.h"

/* Whether two runs are equal in the bits that are set in `mask`, which repeats along them. All
 * three are whole words of 8 bytes. */
bool equal_under_mask(struct bytes a, struct bytes b, struct bytes mask);

/* The size in bytes of the words of 0 that the reader starts with. */
size_t leading_zero_words(struct reader words);

/* largest_u64 for any length. */
uint64_t largest_of_many_u64(const struct reader *words);

/* The largest of the reader's whole words, or 0. */
static inline uint64_t largest_u64(struct reader words)
{
    enum { MANY_BYTES = 512 };
    if (words.left >= MANY_BYTES) {
        const struct reader copy = words; /* so that the caller's can stay in registers */
        return largest_of_many_u64(&copy);
    }
    uint64_t largest = 0;
    while (words.left >= 8) {
        keep_larger(&largest, read_u64(&words));
    }
    return largest;
}

#endif
