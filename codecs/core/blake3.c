#include "codecs/core/blake3.h"

#include "codecs/core/lanes.h"
#include "codecs/core/reader.h"

enum { BLOCK_SIZE = 64, BLOCK_WORDS = 16, CHAIN_WORDS = 8, CHUNK_SIZE = 1024 };
enum { ROUNDS = 7, MAX_TREE_HEIGHT = 54 };

enum { CHUNK_START = 1, CHUNK_END = 2, PARENT = 4, ROOT = 8 };

struct chain {
    uint32_t word[CHAIN_WORDS];
};

static const struct chain initial = {{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f,
                                      0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};

/* A chunk of a message, or a parent of two. */
struct tree_node {
    struct bytes rest;
    uint64_t counter;
    uint32_t first_flags;
    uint32_t last_flags;
    struct chain chain; /* the result */
};

union words {
    vector all;
    uint32_t lanes[WIDTH];
};

struct machine {
    union words chain[CHAIN_WORDS];
    union words parameters[4]; /* the counter's halves, the block's size and its flags */
    union words block[BLOCK_WORDS];
};

SPECIALISED void step(vector *sum, const vector *addend, vector *rotated, unsigned bits)
{
    *sum += *addend;
    *rotated ^= *sum;
    *rotated = *rotated >> bits | *rotated << (32 - bits);
}

SPECIALISED void compress(struct machine *machine)
{
    static const uint8_t permutation[BLOCK_WORDS] = {2, 6,  3,  10, 7, 0,  4,  13,
                                                     1, 11, 12, 5,  9, 14, 15, 8};
    vector state[16];
    for (size_t i = 0; i < 4; i++) {
        state[i] = machine->chain[i].all;
        state[4 + i] = machine->chain[4 + i].all;
        state[8 + i] = (vector){0} + initial.word[i];
        state[12 + i] = machine->parameters[i].all;
    }
    /* Unrolled, the permutation is only a renaming. */
    uint8_t order[BLOCK_WORDS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#pragma GCC unroll 7
    for (unsigned round = 0; round < ROUNDS; round++) {
        /* The four columns of the state, and then its four diagonals. */
#pragma GCC unroll 16
        for (unsigned word = 0; word < BLOCK_WORDS; word++) {
            const unsigned column = word / 2 % 4;
            const unsigned slant = word / 8;
            vector *a = &state[column];
            vector *b = &state[4 + (column + slant) % 4];
            vector *c = &state[8 + (column + 2 * slant) % 4];
            vector *d = &state[12 + (column + 3 * slant) % 4];
            *a += machine->block[order[word]].all;
            step(a, b, d, word % 2 == 0 ? 16 : 8);
            step(c, d, b, word % 2 == 0 ? 12 : 7);
            order[word] = permutation[order[word]];
        }
    }
    for (size_t i = 0; i < CHAIN_WORDS; i++) {
        machine->chain[i].all = state[i] ^ state[i + CHAIN_WORDS];
    }
}

SPECIALISED void load_block(struct machine *machine, size_t lane, struct tree_node *node)
{
    const size_t size = node->rest.size < BLOCK_SIZE ? node->rest.size : BLOCK_SIZE;
    const uint8_t *block = node->rest.data;
    uint8_t padded[BLOCK_SIZE] = {0};
    if (size > 0) {
        node->rest = (struct bytes){block + size, node->rest.size - size};
    }
    if (size < BLOCK_SIZE) {
        block = size > 0 ? memcpy(padded, block, size) : padded;
    }
#pragma GCC unroll 16
    for (size_t word = 0; word < BLOCK_WORDS; word++) {
        machine->block[word].lanes[lane] = little_endian_u32(&block[4 * word]);
    }
    machine->parameters[0].lanes[lane] = (uint32_t)node->counter;
    machine->parameters[1].lanes[lane] = (uint32_t)(node->counter >> 32);
    machine->parameters[2].lanes[lane] = (uint32_t)size;
    machine->parameters[3].lanes[lane] =
        node->first_flags | (node->rest.size > 0 ? 0 : node->last_flags);
    node->first_flags = 0;
}

SPECIALISED void hash_in_lanes(struct tree_node *nodes, size_t count)
{
    struct machine machine = {0};
    struct tree_node *busy[WIDTH] = {0};
    for (size_t started = 0, finished = 0; finished < count;) {
        for (size_t lane = 0; lane < WIDTH; lane++) {
            if (!busy[lane] && started < count) {
                busy[lane] = &nodes[started++];
                for (size_t i = 0; i < CHAIN_WORDS; i++) {
                    machine.chain[i].lanes[lane] = initial.word[i];
                }
            }
            if (busy[lane]) {
                load_block(&machine, lane, busy[lane]);
            }
        }
        compress(&machine);
        for (size_t lane = 0; lane < WIDTH; lane++) {
            if (busy[lane] && busy[lane]->rest.size == 0) {
                for (size_t i = 0; i < CHAIN_WORDS; i++) {
                    busy[lane]->chain.word[i] = machine.chain[i].lanes[lane];
                }
                busy[lane] = NULL;
                finished++;
            }
        }
    }
}

static void hash_portably(struct tree_node *nodes, size_t count)
{
    hash_in_lanes(nodes, count);
}

WITH_AVX2 static void hash_with_avx2(struct tree_node *nodes, size_t count)
{
    hash_in_lanes(nodes, count);
}

static struct tree_node chunk_node(struct bytes chunk, uint64_t index, uint32_t flags)
{
    return (struct tree_node){.rest = chunk,
                              .counter = index,
                              .first_flags = CHUNK_START,
                              .last_flags = CHUNK_END | flags};
}

static struct chain hash_chunk(struct reader chunk, uint64_t index, uint32_t flags)
{
    struct tree_node node = chunk_node(reader_bytes(chunk), index, flags);
    hash_portably(&node, 1);
    return node.chain;
}

static struct chain hash_parent(struct chain left, struct chain right, uint32_t flags)
{
    uint8_t block[BLOCK_SIZE];
    for (size_t i = 0; i < BLOCK_SIZE / 2; i++) {
        block[i] = (uint8_t)(left.word[i / 4] >> i % 4 * 8);
        block[BLOCK_SIZE / 2 + i] = (uint8_t)(right.word[i / 4] >> i % 4 * 8);
    }
    struct tree_node node = {.rest = {block, sizeof block}, .first_flags = PARENT | flags};
    hash_portably(&node, 1);
    return node.chain;
}

static uint64_t first_8_bytes(struct chain chain)
{
    return chain.word[0] | (uint64_t)chain.word[1] << 32;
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
    return first_8_bytes(chain);
}

void blake3_hash_batch(const struct bytes *messages, size_t count, uint64_t *hashes)
{
    struct tree_node nodes[BLAKE3_BATCH];
    for (size_t i = 0; i < count; i++) {
        nodes[i] = chunk_node(messages[i].size <= CHUNK_SIZE ? messages[i] : BYTES(""), 0, ROOT);
    }
    (HAS_AVX2() ? hash_with_avx2 : hash_portably)(nodes, count);
    for (size_t i = 0; i < count; i++) {
        hashes[i] = messages[i].size <= CHUNK_SIZE ? first_8_bytes(nodes[i].chain)
                                                   : blake3_hash(messages[i]);
    }
}
