/* MD5 (RFC 1321) of many names at once. Each step depends on the last, so it takes two vectors to
 * keep a processor busy. */
#include "codecs/core/digest.h"

#include "codecs/core/lanes.h"
#include "codecs/core/reader.h"

enum { VECTORS = 2, LANES = WIDTH * VECTORS };
enum { BLOCK_WORDS = 16, BLOCK_SIZE = 64, LENGTH_SIZE = 8, STEPS = 64 };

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

union words {
    vector vectors[VECTORS];
    uint32_t lanes[LANES];
};

struct lane {
    struct hashed_name *name; /* NULL if idle */
    struct bytes whole;       /* the blocks still to take from the name itself */
    struct bytes padded;      /* and then from the tail */
    uint8_t tail[2 * BLOCK_SIZE];
};

struct machine {
    union words state[4];
    union words block[BLOCK_WORDS];
    struct lane lanes[LANES];
};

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

SPECIALISED void compress(struct machine *machine)
{
    vector state[VECTORS][4];
    for (size_t i = 0; i < 4; i++) {
        state[0][i] = machine->state[i].vectors[0];
        state[1][i] = machine->state[i].vectors[1];
    }
#pragma GCC unroll 64
    for (unsigned step = 0; step < STEPS; step++) {
        const unsigned word =
            (rounds[step / 16].first_word + rounds[step / 16].word_step * step) % BLOCK_WORDS;
        mix(state[0], &machine->block[word].vectors[0], step);
        mix(state[1], &machine->block[word].vectors[1], step);
    }
    for (size_t i = 0; i < 4; i++) {
        machine->state[i].vectors[0] += state[0][i];
        machine->state[i].vectors[1] += state[1][i];
    }
}

SPECIALISED void start(struct machine *machine, size_t index, struct hashed_name *name)
{
    struct lane *lane = &machine->lanes[index];
    const size_t size = name->name.size;
    const size_t rest = size % BLOCK_SIZE;
    lane->name = name;
    lane->whole = (struct bytes){name->name.data, size - rest};
    lane->padded =
        (struct bytes){lane->tail, BLOCK_SIZE + (rest + LENGTH_SIZE) / BLOCK_SIZE * BLOCK_SIZE};
    memset(lane->tail, 0, BLOCK_SIZE);
    memset(lane->tail + BLOCK_SIZE, 0, BLOCK_SIZE);
    if (rest > 0) {
        memcpy(lane->tail, name->name.data + lane->whole.size, rest);
    }
    lane->tail[rest] = 0x80;
    uint8_t *length = &lane->tail[lane->padded.size - LENGTH_SIZE];
#pragma GCC unroll 8
    for (size_t i = 0; i < LENGTH_SIZE; i++) {
        length[i] = (uint8_t)(8 * (uint64_t)size >> 8 * i);
    }
    for (size_t i = 0; i < 4; i++) {
        machine->state[i].lanes[index] = initial[i];
    }
}

SPECIALISED void load_block(struct machine *machine, size_t index)
{
    struct lane *lane = &machine->lanes[index];
    struct bytes *from = lane->whole.size > 0 ? &lane->whole : &lane->padded;
    const uint8_t *block = from->data;
    *from = (struct bytes){block + BLOCK_SIZE, from->size - BLOCK_SIZE};
#pragma GCC unroll 16
    for (size_t word = 0; word < BLOCK_WORDS; word++) {
        machine->block[word].lanes[index] = little_endian_u32(&block[4 * word]);
    }
}

SPECIALISED void hash_in_lanes(struct hashed_name *names, size_t count)
{
    struct machine machine = {0};
    for (size_t started = 0, finished = 0; finished < count;) {
        for (size_t i = 0; i < LANES && started < count; i++) {
            if (!machine.lanes[i].name) {
                start(&machine, i, &names[started++]);
            }
        }
        for (size_t i = 0; i < LANES; i++) {
            if (machine.lanes[i].name) {
                load_block(&machine, i);
            }
        }
        compress(&machine);
        for (size_t i = 0; i < LANES; i++) {
            struct lane *lane = &machine.lanes[i];
            if (lane->name && lane->padded.size == 0) {
                const uint64_t high = machine.state[1].lanes[i];
                lane->name->hash = high << 32 | machine.state[0].lanes[i];
                lane->name = NULL;
                finished++;
            }
        }
    }
}

void hash_names_portably(struct hashed_name *names, size_t count)
{
    hash_in_lanes(names, count);
}

WITH_AVX2 static void hash_with_avx2(struct hashed_name *names, size_t count)
{
    hash_in_lanes(names, count);
}

void hash_names(struct hashed_name *names, size_t count)
{
    (HAS_AVX2() ? hash_with_avx2 : hash_names_portably)(names, count);
}
