#include "codecs/base/interner.h"

#include "codecs/base/reader.h"

static uint64_t rotate(uint64_t value, int bits)
{
    return value << bits | value >> (64 - bits);
}

static inline void sip_round(uint64_t v[static 4])
{
    v[0] += v[1];
    v[2] += v[3];
    v[1] = rotate(v[1], 13) ^ v[0];
    v[3] = rotate(v[3], 16) ^ v[2];
    v[0] = rotate(v[0], 32) + v[3];
    v[2] += v[1];
    v[1] = rotate(v[1], 17) ^ v[2];
    v[3] = rotate(v[3], 21) ^ v[0];
    v[2] = rotate(v[2], 32);
}

static inline void sip_absorb(uint64_t v[static 4], uint64_t word)
{
    v[3] ^= word;
    sip_round(v);
    v[0] ^= word;
}

uint64_t keyed_hash(uint64_t seed, struct bytes string)
{
    uint64_t v[4] = {seed ^ UINT64_C(0x736f6d6570736575), UINT64_C(0x646f72616e646f6d),
                     seed ^ UINT64_C(0x6c7967656e657261), UINT64_C(0x7465646279746573)};
    struct reader rest = reader_over(string, 0);
    while (rest.left >= 8) {
        sip_absorb(v, read_u64(&rest));
    }
    uint64_t last = (uint64_t)string.size << 56;
    for (int shift = 0; rest.left > 0; shift += 8) {
        last |= (uint64_t)read_u8(&rest) << shift;
    }
    sip_absorb(v, last);
    v[2] ^= 0xff;
    for (int round = 0; round < 3; round++) {
        sip_round(v);
    }
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

/* Also gives the string's key, which is the next free one if its hash is taken. */
static size_t look_up(const struct interner *interner, struct bytes string, uint64_t *key)
{
    for (*key = keyed_hash(interner->numbers.seed, string);; ++*key) {
        const size_t number = key_map_find(&interner->numbers, *key);
        if (number == NO_INDEX || bytes_equal(interner->strings.items[number], string)) {
            return number;
        }
    }
}

static size_t add(struct interner *interner, struct bytes string, uint64_t key)
{
    return LIST_PUSH(interner->numbers.arena, &interner->strings, string)
               ? key_map_add(&interner->numbers, key, interner->strings.count - 1)
               : NO_INDEX;
}

size_t intern(struct interner *interner, struct bytes string)
{
    uint64_t key = 0;
    const size_t number = look_up(interner, string, &key);
    return number != NO_INDEX ? number : add(interner, string, key);
}

size_t intern_copy(struct interner *interner, const void *data, size_t size)
{
    uint64_t key = 0;
    const size_t number = look_up(interner, (struct bytes){data, size}, &key);
    if (number != NO_INDEX) {
        return number;
    }
    const uint8_t *copy = arena_copy(interner->numbers.arena, data, size, 1);
    return copy ? add(interner, (struct bytes){copy, size}, key) : NO_INDEX;
}

size_t interner_find(const struct interner *interner, const void *data, size_t size)
{
    uint64_t key = 0;
    return look_up(interner, (struct bytes){data, size}, &key);
}
