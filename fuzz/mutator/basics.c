#include "fuzz/mutator/mutator.h"

#include <stdlib.h>

/* SplitMix64. */
uint64_t random_below(struct mutant *mutant, uint64_t limit)
{
    uint64_t bits = mutant->random += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (bits ^ bits >> 31) % limit;
}

uint64_t telling_number(struct mutant *mutant, uint64_t old)
{
    static const unsigned widths[] = {7, 8, 16, 31, 32, 56, 63};
    const uint64_t step = one_in(mutant, 4) ? 8 : 1;
    switch (random_below(mutant, 7)) {
    case 0:
        return old + step;
    case 1:
        return old - step;
    case 2:
        return old ^ UINT64_C(1) << random_below(mutant, 64);
    case 3:
        return UINT64_MAX - random_below(mutant, 2);
    case 4: {
        const uint64_t edge = UINT64_C(1) << widths[random_below(mutant, COUNT_OF(widths))];
        return edge - random_below(mutant, 3);
    }
    case 5:
        return 0;
    default:
        return random_below(mutant, 16);
    }
}

bool replace_bytes(struct mutant *mutant, size_t offset, size_t size, struct bytes with)
{
    const size_t new_size = mutant->size - size + with.size;
    uint8_t *copy = new_size <= mutant->capacity ? malloc(with.size + 1) : NULL;
    if (!copy) {
        return false;
    }
    memcpy(copy, with.data, with.size);
    uint8_t *place = mutant->data + offset;
    memmove(place + with.size, place + size, mutant->size - offset - size);
    memcpy(place, copy, with.size);
    free(copy);
    mutant->size = new_size;
    return true;
}

bool append_bytes(struct mutant *mutant, struct bytes more)
{
    const bool fits = more.size <= mutant->capacity - mutant->size;
    if (fits && more.size > 0) {
        memcpy(mutant->data + mutant->size, more.data, more.size);
        mutant->size += more.size;
    }
    return fits;
}

struct reader reader_at(const struct mutant *mutant, size_t offset)
{
    return reader_from(reader_over((struct bytes){mutant->data, mutant->size}, 0), offset);
}

void store(uint8_t *place, uint64_t value, size_t width, bool big_endian)
{
    for (size_t i = 0; i < width; i++) {
        place[big_endian ? width - 1 - i : i] = (uint8_t)(value >> 8 * i);
    }
}
