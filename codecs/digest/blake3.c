#include "codecs/digest/blake3.h"

#include "codecs/base/reader.h"
#include "codecs/digest/lanes.h"

enum { CHAIN_WORDS = 8, CHUNK_SIZE = 1024 };
enum { ROUNDS = 7, MAX_TREE_HEIGHT = 54 };

enum { CHUNK_START = 1, CHUNK_END = 2, PARENT = 4, ROOT = 8 };

struct chain {
    uint32_t word[CHAIN_WORDS];
};

static const struct chain initial = {{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f,
                                      0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};

/* What a node of the tree is: a chunk of a message, or the parent of two nodes. */
struct role {
    uint64_t counter;
    uint32_t first_flags;
    uint32_t last_flags;
};

struct machine {
    vector chain[CHAIN_WORDS];
    vector parameters[4]; /* the counter's halves, the block's size and its flags */
    vector block[BLOCK_WORDS];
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
        state[i] = machine->chain[i];
        state[4 + i] = machine->chain[4 + i];
        state[8 + i] = (vector){0} + initial.word[i];
        state[12 + i] = machine->parameters[i];
    }
    /* Unrolled, the permutation is only a renaming. */
    uint8_t order[BLOCK_WORDS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    UNROLL(7)
    for (unsigned round = 0; round < ROUNDS; round++) {
        /* The four columns of the state, and then its four diagonals. */
        UNROLL(16)
        for (unsigned word = 0; word < BLOCK_WORDS; word++) {
            const unsigned column = word / 2 % 4;
            const unsigned slant = word / 8;
            vector *a = &state[column];
            vector *b = &state[4 + (column + slant) % 4];
            vector *c = &state[8 + (column + 2 * slant) % 4];
            vector *d = &state[12 + (column + 3 * slant) % 4];
            *a += machine->block[order[word]];
            step(a, b, d, word % 2 == 0 ? 16 : 8);
            step(c, d, b, word % 2 == 0 ? 12 : 7);
            order[word] = permutation[order[word]];
        }
    }
    for (size_t i = 0; i < CHAIN_WORDS; i++) {
        machine->chain[i] = state[i] ^ state[i + CHAIN_WORDS];
    }
}

/* Hashes nodes of at most a chunk's size. */
SPECIALISED void hash_nodes(const struct bytes nodes[static WIDTH], struct role role,
                            vector results[static CHAIN_WORDS])
{
    const vector zeros = {0};
    struct padded_message lanes[WIDTH];
    vector sizes = zeros;
    uint64_t longest = 1;
    for (size_t i = 0; i < WIDTH; i++) {
        pad_message(&lanes[i], nodes[i]);
        sizes[i] = (uint32_t)nodes[i].size;
        keep_larger(&longest, nodes[i].size);
    }
    struct machine machine;
    for (size_t i = 0; i < CHAIN_WORDS; i++) {
        machine.chain[i] = results[i] = zeros + initial.word[i];
    }
    machine.parameters[0] = zeros + (uint32_t)role.counter;
    machine.parameters[1] = zeros + (uint32_t)(role.counter >> 32);
    vector is_done = zeros;
    for (uint32_t offset = 0; offset < longest; offset += BLOCK_SIZE) {
        const vector is_last = (vector)(sizes <= offset + BLOCK_SIZE);
        machine.parameters[2] = (is_last & (sizes - offset)) | (~is_last & BLOCK_SIZE);
        machine.parameters[3] = (is_last & role.last_flags) | (offset == 0 ? role.first_flags : 0);
        load_blocks(lanes, offset, machine.block);
        compress(&machine);
        for (size_t i = 0; i < CHAIN_WORDS; i++) {
            results[i] = (is_done & results[i]) | (~is_done & machine.chain[i]);
        }
        is_done = is_last;
    }
}

static void hash_portably(const struct bytes *nodes, struct role role, vector *results)
{
    hash_nodes(nodes, role, results);
}

WITH_AVX2 static void hash_with_avx2(const struct bytes *nodes, struct role role, vector *results)
{
    hash_nodes(nodes, role, results);
}

static struct chain hash_node(struct bytes node, struct role role)
{
    const struct bytes nodes[WIDTH] = {node};
    vector results[CHAIN_WORDS];
    (HAS_AVX2() ? hash_with_avx2 : hash_portably)(nodes, role, results);
    struct chain chain;
    for (size_t i = 0; i < CHAIN_WORDS; i++) {
        chain.word[i] = results[i][0];
    }
    return chain;
}

static struct role chunk_role(uint64_t index, uint32_t flags)
{
    return (struct role){index, CHUNK_START, CHUNK_END | flags};
}

static struct chain hash_chunk(struct reader chunk, uint64_t index, uint32_t flags)
{
    return hash_node(reader_bytes(chunk), chunk_role(index, flags));
}

static struct chain hash_parent(struct chain left, struct chain right, uint32_t flags)
{
    uint8_t block[BLOCK_SIZE];
    for (size_t i = 0; i < BLOCK_SIZE / 2; i++) {
        block[i] = (uint8_t)(left.word[i / 4] >> i % 4 * 8);
        block[BLOCK_SIZE / 2 + i] = (uint8_t)(right.word[i / 4] >> i % 4 * 8);
    }
    return hash_node((struct bytes){block, sizeof block}, (struct role){0, PARENT | flags, 0});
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
    return (uint64_t)chain.word[1] << 32 | chain.word[0];
}

static void hash_batch(void (*hash)(const struct bytes *, struct role, vector *),
                       const struct bytes *messages, size_t count, uint64_t *hashes)
{
    uint8_t order[DIGEST_BATCH];
    order_by_blocks(messages, count, 0, order);
    for (size_t first = 0; first < count; first += WIDTH) {
        const uint8_t *group = order + first;
        const size_t size = count - first < WIDTH ? count - first : WIDTH;
        struct bytes nodes[WIDTH] = {0};
        for (size_t i = 0; i < size; i++) {
            if (messages[group[i]].size <= CHUNK_SIZE) {
                nodes[i] = messages[group[i]];
            }
        }
        vector results[CHAIN_WORDS];
        hash(nodes, chunk_role(0, ROOT), results);
        for (size_t i = 0; i < size; i++) {
            hashes[group[i]] = messages[group[i]].size <= CHUNK_SIZE
                                   ? (uint64_t)results[1][i] << 32 | results[0][i]
                                   : blake3_hash(messages[group[i]]);
        }
    }
}

void blake3_batch_portably(const struct bytes *messages, size_t count, uint64_t *hashes)
{
    hash_batch(hash_portably, messages, count, hashes);
}

void blake3_batch(const struct bytes *messages, size_t count, uint64_t *hashes)
{
    hash_batch(HAS_AVX2() ? hash_with_avx2 : hash_portably, messages, count, hashes);
}
