#include "codecs/base/interner.h"

#include "codecs/base/reader.h"

enum { BATCH = 64 }; /* lookups whose waits for memory overlap */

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

/* `key` starts as the string's hash, and goes on to the next while that is taken. */
static size_t look_up(const struct interner *interner, struct bytes string, uint64_t *key)
{
    for (;; ++*key) {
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

/* Enters the strings from intern_new into the map. False when memory ran out. */
static bool catch_up(struct interner *interner)
{
    struct key_map *numbers = &interner->numbers;
    const size_t count = interner->strings.count;
    if (!key_map_reserve(numbers, count)) {
        return false;
    }
    while (numbers->count < count) {
        const size_t first = numbers->count;
        const size_t size = count - first < BATCH ? count - first : BATCH;
        uint64_t keys[BATCH];
        for (size_t i = 0; i < size; i++) {
            keys[i] = keyed_hash(numbers->seed, interner->strings.items[first + i]);
            key_map_prefetch(numbers, keys[i]);
        }
        for (size_t i = 0; i < size; i++) {
            while (key_map_add(numbers, keys[i], first + i) != first + i) {
                keys[i]++;
            }
        }
    }
    return true;
}

static bool is_searchable(struct interner *interner)
{
    return interner->numbers.count == interner->strings.count || catch_up(interner);
}

static size_t intern_hashed(struct interner *interner, struct bytes string, uint64_t key)
{
    if (!is_searchable(interner)) {
        return NO_INDEX;
    }
    const size_t number = look_up(interner, string, &key);
    return number != NO_INDEX ? number : add(interner, string, key);
}

size_t intern(struct interner *interner, struct bytes string)
{
    return intern_hashed(interner, string, keyed_hash(interner->numbers.seed, string));
}

/* A lookup waits for memory three times: for the slot, the string's entry and its bytes. Here each
 * wait is shared by a batch. */
static void foresee_batch(const struct interner *interner, const uint64_t *keys, size_t count,
                          size_t *numbers)
{
    for (size_t i = 0; i < count; i++) {
        key_map_prefetch(&interner->numbers, keys[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const size_t number = key_map_find(&interner->numbers, keys[i]);
        numbers[i] = number != NO_INDEX ? number : 0;
        __builtin_prefetch(&interner->strings.items[numbers[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        reader_prefetch(reader_over(bytes_prefix(interner->strings.items[numbers[i]], 256), 0));
    }
}

void intern_all(struct interner *interner, const struct bytes *strings, size_t count,
                size_t *numbers)
{
    for (size_t first = 0; first < count; first += BATCH) {
        const size_t size = count - first < BATCH ? count - first : BATCH;
        uint64_t keys[BATCH];
        for (size_t i = 0; i < size; i++) {
            keys[i] = keyed_hash(interner->numbers.seed, strings[first + i]);
        }
        if (interner->numbers.count > 0) {
            foresee_batch(interner, keys, size, &numbers[first]);
        }
        for (size_t i = 0; i < size; i++) {
            numbers[first + i] = intern_hashed(interner, strings[first + i], keys[i]);
        }
    }
}

size_t intern_copy(struct interner *interner, const void *data, size_t size)
{
    if (!is_searchable(interner)) {
        return NO_INDEX;
    }
    uint64_t key = keyed_hash(interner->numbers.seed, (struct bytes){data, size});
    const size_t number = look_up(interner, (struct bytes){data, size}, &key);
    if (number != NO_INDEX) {
        return number;
    }
    const uint8_t *copy = arena_copy(interner->numbers.arena, data, size, 1);
    return copy ? add(interner, (struct bytes){copy, size}, key) : NO_INDEX;
}

size_t intern_new(struct interner *interner, const void *data, size_t size)
{
    struct arena *arena = interner->numbers.arena;
    const uint8_t *copy = arena_copy(arena, data, size, 1);
    return copy && LIST_PUSH(arena, &interner->strings, (struct bytes){copy, size})
               ? interner->strings.count - 1
               : NO_INDEX;
}

size_t intern_likely(struct interner *interner, size_t likely, const void *data, size_t size)
{
    const bool is_right = likely < interner->strings.count &&
                          bytes_equal(interner->strings.items[likely], (struct bytes){data, size});
    return is_right ? likely : intern_copy(interner, data, size);
}

size_t interner_find(const struct interner *interner, const void *data, size_t size)
{
    uint64_t key = keyed_hash(interner->numbers.seed, (struct bytes){data, size});
    return look_up(interner, (struct bytes){data, size}, &key);
}
