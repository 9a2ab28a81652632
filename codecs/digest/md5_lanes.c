/* MD5 (RFC 1321) of many names at once. Each step depends on the last, so it takes several vectors
 * to keep a processor busy: as many as its registers can hold. */
#include "codecs/digest/name_hash.h"

#include "codecs/digest/lanes.h"

enum { FEW_VECTORS = 2, VECTORS = 4, LANES = WIDTH * VECTORS };
enum { LENGTH_SIZE = 8, SUFFIX_SIZE = 1 + LENGTH_SIZE, STEPS = 64 };

/* The integer part of 2^32 |sin(i + 1)|. */
static const uint32_t sines[STEPS] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};

static const uint32_t initial[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};

static const struct {
    uint8_t first_word;
    uint8_t word_step;
    uint8_t rotations[4];
} rounds[4] = {{0, 1, {7, 12, 17, 22}},
               {1, 5, {5, 9, 14, 20}},
               {5, 3, {4, 11, 16, 23}},
               {0, 7, {6, 10, 15, 21}}};

SPECIALISED void mix(vector state[static 4], const vector *word, unsigned step)
{
    vector *a = &state[(4 - step % 4) % 4];
    const vector b = state[(5 - step % 4) % 4];
    const vector c = state[(6 - step % 4) % 4];
    const vector d = state[(7 - step % 4) % 4];
    const vector functions[4] = {d ^ (b & (c ^ d)), c ^ (d & (b ^ c)), b ^ c ^ d, c ^ (b | ~d)};
    const unsigned bits = rounds[step / 16].rotations[step % 4];
    const vector sum = *a + *word + sines[step] + functions[step / 16];
    *a = b + (sum << bits | sum >> (32 - bits));
}

SPECIALISED void compress(size_t vectors, vector chains[static VECTORS][4],
                          const struct padded_message lanes[static LANES], size_t offset)
{
    vector words[VECTORS][BLOCK_WORDS];
    vector state[VECTORS][4];
    UNROLL(4)
    for (size_t v = 0; v < vectors; v++) {
        load_blocks(lanes + v * WIDTH, offset, words[v]);
    }
    UNROLL(16)
    for (size_t i = 0; i < 4 * vectors; i++) {
        state[i / 4][i % 4] = chains[i / 4][i % 4];
    }
    UNROLL(64)
    for (unsigned step = 0; step < STEPS; step++) {
        const unsigned word =
            (rounds[step / 16].first_word + rounds[step / 16].word_step * step) % BLOCK_WORDS;
        UNROLL(4)
        for (size_t v = 0; v < vectors; v++) {
            mix(state[v], &words[v][word], step);
        }
    }
    UNROLL(16)
    for (size_t i = 0; i < 4 * vectors; i++) {
        chains[i / 4][i % 4] += state[i / 4][i % 4];
    }
}

/* Returns the size with the suffix, in whole blocks. */
SPECIALISED size_t start(struct padded_message *lane, struct bytes message)
{
    const size_t size = (message.size + SUFFIX_SIZE + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
    uint8_t *after = pad_message(lane, message);
    uint8_t *length = after + (size - LENGTH_SIZE - message.size);
    after[0] = 0x80;
    UNROLL(8)
    for (size_t i = 0; i < LENGTH_SIZE; i++) {
        length[i] = (uint8_t)(8 * (uint64_t)message.size >> 8 * i);
    }
    return size;
}

SPECIALISED void hash_group(size_t vectors, const struct bytes *messages, const uint8_t *group,
                            uint64_t *hashes)
{
    struct padded_message lanes[LANES];
    size_t sizes[LANES];
    uint64_t longest = 0;
    for (size_t i = 0; i < vectors * WIDTH; i++) {
        sizes[i] = start(&lanes[i], messages[group[i]]);
        keep_larger(&longest, sizes[i]);
    }
    vector chains[VECTORS][4] = {0};
    for (size_t i = 0; i < 4 * vectors; i++) {
        chains[i / 4][i % 4] = (vector){0} + initial[i % 4];
    }
    for (size_t offset = 0; offset < longest; offset += BLOCK_SIZE) {
        compress(vectors, chains, lanes, offset);
        for (size_t i = 0; i < vectors * WIDTH; i++) {
            const vector *chain = chains[i / WIDTH];
            if (offset + BLOCK_SIZE == sizes[i]) {
                hashes[group[i]] = (uint64_t)chain[1][i % WIDTH] << 32 | chain[0][i % WIDTH];
            }
        }
    }
}

SPECIALISED void hash_in_lanes(size_t vectors, const struct bytes *messages, size_t count,
                               uint64_t *hashes)
{
    _Static_assert(DIGEST_BATCH % LANES == 0, "the last group is inside the order");
    uint8_t order[DIGEST_BATCH] = {0}; /* so spare lanes hash the first message again */
    order_by_blocks(messages, count, SUFFIX_SIZE, order);
    for (size_t first = 0; first < count; first += vectors * WIDTH) {
        hash_group(vectors, messages, order + first, hashes);
    }
}

void md5_batch_portably(const struct bytes *messages, size_t count, uint64_t *hashes)
{
    hash_in_lanes(FEW_VECTORS, messages, count, hashes);
}

WITH_AVX2 static void hash_with_avx2(const struct bytes *messages, size_t count, uint64_t *hashes)
{
    hash_in_lanes(FEW_VECTORS, messages, count, hashes);
}

WITH_AVX512 static void hash_with_avx512(const struct bytes *messages, size_t count,
                                         uint64_t *hashes)
{
    hash_in_lanes(VECTORS, messages, count, hashes);
}

void md5_batch_without_avx512(const struct bytes *messages, size_t count, uint64_t *hashes)
{
    (HAS_AVX2() ? hash_with_avx2 : md5_batch_portably)(messages, count, hashes);
}

void md5_batch(const struct bytes *messages, size_t count, uint64_t *hashes)
{
    (HAS_AVX512() ? hash_with_avx512 : md5_batch_without_avx512)(messages, count, hashes);
}
