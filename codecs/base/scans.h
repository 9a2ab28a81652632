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

/* Whether the 8 bytes that are so far ahead are all decimal digits, and their value if so. */
static inline bool peek_8_digits(const struct reader *text, size_t distance, uint32_t *value)
{
    const uint64_t each_byte = UINT64_MAX / 0xff;
    if (text->left < 8 || distance > text->left - 8) {
        return false;
    }
    uint64_t digits = little_endian_u64(text->next + distance) ^ '0' * each_byte;
    if ((digits | (digits + 6 * each_byte)) & 0xf0 * each_byte) {
        return false;
    }
    /* Neighbours join into pairs, fours and the whole. */
    digits = (10 * digits + (digits >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    digits = (100 * digits + (digits >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *value = (uint32_t)(10000 * digits + (digits >> 32));
    return true;
}

/* How many bytes at the start are ASCII other than CR. */
size_t leading_plain_ascii(struct reader text);

#endif
