#include "codecs/base/scans.h"

static uint64_t native_u64(const uint8_t *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

bool equal_under_mask(struct bytes a, struct bytes b, struct bytes mask)
{
    assert(a.size % 8 == 0 && mask.size % 8 == 0 && mask.size > 0);
    uint64_t difference = a.size ^ b.size;
    for (size_t start = 0; start < a.size && difference == 0; start += mask.size) {
        const size_t words = (a.size - start < mask.size ? a.size - start : mask.size) / 8;
#pragma GCC unroll 4
        for (size_t i = 0; i < words; i++) {
            const size_t at = start + 8 * i;
            difference |=
                (native_u64(a.data + at) ^ native_u64(b.data + at)) & native_u64(mask.data + 8 * i);
        }
    }
    return difference == 0;
}

size_t leading_zero_words(struct reader words)
{
    enum { BLOCK = 64 };
    size_t at = 0;
    for (; words.left - at >= BLOCK; at += BLOCK) {
        uint64_t bits = 0;
        for (size_t i = 0; i < BLOCK; i += 8) {
            bits |= native_u64(words.next + at + i);
        }
        if (bits != 0) {
            break;
        }
    }
    while (words.left - at >= 8 && native_u64(words.next + at) == 0) {
        at += 8;
    }
    return at;
}

/* No word is above the OR of its block, so most blocks need no comparisons. */
uint64_t largest_of_many_u64(const struct reader *words)
{
    enum { BLOCK = 256 };
    const bool is_swapped = words->big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    uint64_t largest = 0;
    for (struct reader rest = *words; rest.left > 0;) {
        struct reader block = read_span(&rest, rest.left < BLOCK ? rest.left : BLOCK);
        uint64_t bits = UINT64_MAX;
        if (block.left == BLOCK) {
            bits = 0;
            for (size_t at = 0; at < BLOCK; at += 8) {
                bits |= native_u64(block.next + at);
            }
        }
        if ((is_swapped ? __builtin_bswap64(bits) : bits) > largest) {
            while (block.left >= 8) {
                keep_larger(&largest, read_u64(&block));
            }
        }
    }
    return largest;
}

static bool is_plain_ascii(uint8_t byte)
{
    return byte < 0x80 && byte != '\r';
}

size_t leading_plain_ascii(struct reader text)
{
    enum { BLOCK = 32 };
    size_t at = 0;
    for (; text.left - at >= BLOCK; at += BLOCK) {
        uint8_t others = 0;
        for (size_t i = 0; i < BLOCK; i++) {
            others |= !is_plain_ascii(text.next[at + i]);
        }
        if (others != 0) {
            break;
        }
    }
    while (at < text.left && is_plain_ascii(text.next[at])) {
        at++;
    }
    return at;
}
