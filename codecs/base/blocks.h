/* Input bytes as the whole blocks that a digest takes, without copying more than their end. */
#ifndef CODECS_BASE_BLOCKS_H
#define CODECS_BASE_BLOCKS_H

#include "codecs/base/bytes.h"

enum { BLOCK_SIZE = 64, HALF_BLOCK = 32, PADDING_SIZE = 2 * BLOCK_SIZE };

/* A message and the zeros after it, for which it has no room of its own. */
struct padded_message {
    struct bytes message;
    /* The message's last bytes end where the first block does. */
    uint8_t ending[BLOCK_SIZE + PADDING_SIZE];
};

/* Returns the two blocks of zeros after the message, where a digest may put its suffix. */
static inline __attribute__((always_inline)) uint8_t *pad_message(struct padded_message *padded,
                                                                  struct bytes message)
{
    uint8_t *after = padded->ending + BLOCK_SIZE;
    /* More than the last block needs, since copies of a fixed size take no branch. */
    const size_t size = message.size < BLOCK_SIZE ? message.size : BLOCK_SIZE;
    padded->message = message;
    if (size >= HALF_BLOCK) {
        const uint8_t *end = message.data + message.size;
        memcpy(after - size, end - size, HALF_BLOCK);
        memcpy(after - HALF_BLOCK, end - HALF_BLOCK, HALF_BLOCK);
    } else if (size > 0) {
        memcpy(after - size, message.data, size);
    }
    memset(after, 0, BLOCK_SIZE);
    memset(after + BLOCK_SIZE, 0, BLOCK_SIZE);
    return after;
}

/* The block at `offset`, a multiple of its size. Past those zeros it is any block. */
static inline __attribute__((always_inline)) const uint8_t *
message_block(const struct padded_message *padded, size_t offset)
{
    const size_t rest = padded->message.size % BLOCK_SIZE;
    const size_t whole = padded->message.size - rest;
    const uint8_t *const starts[2] = {padded->message.data, padded->ending};
    const size_t distances[2] = {offset, BLOCK_SIZE - rest + (offset - whole) % PADDING_SIZE};
    return starts[offset >= whole] + distances[offset >= whole];
}

#endif
