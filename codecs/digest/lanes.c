#include "codecs/digest/lanes.h"

enum { CLASSES = 32 };

_Static_assert(DIGEST_BATCH <= UINT8_MAX + 1, "an index is one byte");

static size_t class_of(struct bytes message, size_t suffix)
{
    const size_t blocks = (message.size + suffix + BLOCK_SIZE - 1) / BLOCK_SIZE;
    return blocks < CLASSES ? blocks : CLASSES - 1;
}

void order_by_blocks(const struct bytes *messages, size_t count, size_t suffix, uint8_t *order)
{
    unsigned starts[CLASSES + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[class_of(messages[i], suffix) + 1]++;
    }
    for (size_t i = 1; i < CLASSES; i++) {
        starts[i] += starts[i - 1];
    }
    for (size_t i = 0; i < count; i++) {
        order[starts[class_of(messages[i], suffix)]++] = (uint8_t)i;
    }
}
