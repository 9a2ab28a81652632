/* What the digests that hash several messages at once share. Each lane of a vector takes a message
 * of its own. Messages of like length go together, so that no lane needs a branch of its own. */
#ifndef CODECS_DIGEST_LANES_H
#define CODECS_DIGEST_LANES_H

#include "codecs/base/blocks.h"
#include "codecs/digest/name_hash.h"

enum { WIDTH = 8, BLOCK_WORDS = 16 };

typedef uint32_t vector __attribute__((vector_size(WIDTH * sizeof(uint32_t))));

/* Each caller gets a copy that is compiled for its own instructions. */
#define SPECIALISED static inline __attribute__((always_inline))

/* Unrolls the next loop. Not under the sanitizers, where that takes most of a minute to compile. */
#ifdef PROFCHECK_SANITIZED
#define UNROLL(times)
#else
#define AS_PRAGMA(words) _Pragma(#words)
#define UNROLL(times) AS_PRAGMA(GCC unroll times)
#endif

#if defined(__x86_64__) || defined(__i386__)
#define WITH_AVX2 __attribute__((target("avx2")))
#define HAS_AVX2() __builtin_cpu_supports("avx2")
#define WITH_AVX512 __attribute__((target("avx512vl")))
#define HAS_AVX512() __builtin_cpu_supports("avx512vl")
#else
#define WITH_AVX2
#define HAS_AVX2() 0
#define WITH_AVX512
#define HAS_AVX512() 0
#endif

/* Lists the indexes of up to DIGEST_BATCH messages, roughly by their number of blocks once `suffix`
 * bytes are added. */
void order_by_blocks(const struct bytes *messages, size_t count, size_t suffix, uint8_t *order);

/* Words of two vectors by their numbers, 0 to 15. */
#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (vector){__VA_ARGS__})
#endif

/* Rows of eight words become columns. */
SPECIALISED void transpose(const vector rows[static WIDTH], vector columns[static WIDTH])
{
    vector pairs[WIDTH];
    vector quads[WIDTH];
    UNROLL(4)
    for (size_t i = 0; i < WIDTH; i += 2) {
        pairs[i] = PICK(rows[i], rows[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[i + 1] = PICK(rows[i], rows[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
    UNROLL(4)
    for (size_t i = 0; i < WIDTH; i += 2) {
        const size_t from = i - i / 2 % 2;
        quads[i] = PICK(pairs[from], pairs[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        quads[i + 1] = PICK(pairs[from], pairs[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
    UNROLL(4)
    for (size_t i = 0; i < WIDTH / 2; i++) {
        columns[i] = PICK(quads[i], quads[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        columns[i + 4] = PICK(quads[i], quads[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

/* The little-endian words of each lane's block at `offset`. */
SPECIALISED void load_blocks(const struct padded_message lanes[static WIDTH], size_t offset,
                             vector words[static BLOCK_WORDS])
{
    vector rows[2][WIDTH];
    UNROLL(8)
    for (size_t i = 0; i < WIDTH; i++) {
        const uint8_t *block = message_block(&lanes[i], offset);
        memcpy(&rows[0][i], block, sizeof(vector));
        memcpy(&rows[1][i], block + sizeof(vector), sizeof(vector));
    }
    transpose(rows[0], words);
    transpose(rows[1], words + WIDTH);
    for (size_t i = 0; __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && i < BLOCK_WORDS; i++) {
        const vector word = words[i];
        words[i] = word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
    }
}

#endif
