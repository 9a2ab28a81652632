#include "codecs/core/blake3.h"

#include "codecs/core/reader.h"

enum { BLOCK_SIZE = 64, CHUNK_SIZE = 1024, ROUNDS = 7, MAX_TREE_HEIGHT = 54 };

enum { CHUNK_START = 1, CHUNK_END = 2, PARENT = 4, ROOT = 8 };

struct chain {
    uint32_t word[8];
};

struct block {
    uint32_t word[16];
    uint32_t size;
};

static const struct chain initial = {{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f,
                                      0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};

static uint32_t rotate_right(uint32_t value, unsigned bits)
{
    return value >> bits | value << (32 - bits);
}

static inline void mix(uint32_t state[static 16], int a, int b, int c, int d, const uint32_t *input)
{
    state[a] += state[b] + input[0];
    state[d] = rotate_right(state[d] ^ state[a], 16);
    state[c] += state[d];
    state[b] = rotate_right(state[b] ^ state[c], 12);
    state[a] += state[b] + input[1];
    state[d] = rotate_right(state[d] ^ state[a], 8);
    state[c] += state[d];
    state[b] = rotate_right(state[b] ^ state[c], 7);
}

static inline __attribute__((always_inline)) struct chain
compress(struct chain chain, struct block block, uint64_t counter, uint32_t flags)
{
    static const uint8_t permutation[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};

    uint32_t state[16] = {[12] = (uint32_t)counter, (uint32_t)(counter >> 32), block.size, flags};
    memcpy(state, chain.word, sizeof chain.word);
    memcpy(state + 8, initial.word, 4 * sizeof *state);
    /* Unrolled, the permutation is only a renaming. */
#pragma GCC unroll 7
    for (int round = 0; round < ROUNDS; round++) {
        mix(state, 0, 4, 8, 12, &block.word[0]);
        mix(state, 1, 5, 9, 13, &block.word[2]);
        mix(state, 2, 6, 10, 14, &block.word[4]);
        mix(state, 3, 7, 11, 15, &block.word[6]);
        mix(state, 0, 5, 10, 15, &block.word[8]);
        mix(state, 1, 6, 11, 12, &block.word[10]);
        mix(state, 2, 7, 8, 13, &block.word[12]);
        mix(state, 3, 4, 9, 14, &block.word[14]);
        const struct block before = block;
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++) {
            block.word[i] = before.word[permutation[i]];
        }
    }
    for (int i = 0; i < 8; i++) {
        chain.word[i] = state[i] ^ state[i + 8];
    }
    return chain;
}

static struct reader read_at_most(struct reader *from, size_t size)
{
    return read_span(from, from->left < size ? from->left : size);
}

static struct block read_block(struct reader *chunk)
{
    const struct bytes bytes = reader_bytes(read_at_most(chunk, BLOCK_SIZE));
    uint8_t padded[BLOCK_SIZE] = {0};
    if (bytes.size > 0 && bytes.size < BLOCK_SIZE) {
        memcpy(padded, bytes.data, bytes.size);
    }
    const uint8_t *data = bytes.size == BLOCK_SIZE ? bytes.data : padded;
    struct block block = {.size = (uint32_t)bytes.size};
    for (size_t i = 0; i < COUNT_OF(block.word); i++) {
        block.word[i] = little_endian_u32(&data[4 * i]);
    }
    return block;
}

static struct chain hash_chunk(struct reader chunk, uint64_t index, uint32_t last_flags)
{
    struct chain chain = initial;
    uint32_t flags = CHUNK_START;
    do {
        const struct block block = read_block(&chunk);
        chain =
            compress(chain, block, index, flags | (chunk.left > 0 ? 0 : CHUNK_END | last_flags));
        flags = 0;
    } while (chunk.left > 0);
    return chain;
}

static struct chain hash_parent(struct chain left, struct chain right, uint32_t flags)
{
    struct block block = {.size = BLOCK_SIZE};
    memcpy(block.word, left.word, sizeof left.word);
    memcpy(block.word + 8, right.word, sizeof right.word);
    return compress(initial, block, 0, PARENT | flags);
}

uint64_t blake3_hash(struct bytes message)
{
    /* The complete subtrees so far: one for each set bit of the number of chunks. */
    struct chain subtrees[MAX_TREE_HEIGHT];
    size_t height = 0;
    uint64_t index = 0;
    struct reader rest = reader_over(message, 0);
    while (rest.left > CHUNK_SIZE) {
        struct chain chain = hash_chunk(read_span(&rest, CHUNK_SIZE), index++, 0);
        for (uint64_t count = index; count % 2 == 0 && height > 0; count /= 2) {
            chain = hash_parent(subtrees[--height], chain, 0);
        }
        subtrees[height++] = chain;
    }
    struct chain chain = hash_chunk(rest, index, height == 0 ? ROOT : 0);
    while (height-- > 0) {
        chain = hash_parent(subtrees[height], chain, height == 0 ? ROOT : 0);
    }
    return chain.word[0] | (uint64_t)chain.word[1] << 32;
}
