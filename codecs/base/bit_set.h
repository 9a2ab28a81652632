/* A set of numbers below a fixed bound, small enough to stay in the cache. */
#ifndef CODECS_BASE_BIT_SET_H
#define CODECS_BASE_BIT_SET_H

#include "codecs/base/arena.h"

struct bit_set {
    uint64_t *words;
};

/* Of no use if the arena's budget is then exhausted. */
static inline struct bit_set bit_set_new(struct arena *arena, size_t bound)
{
    return (struct bit_set){arena_alloc(arena, bound / 64 + 1, sizeof(uint64_t))};
}

static inline bool bit_set_has(struct bit_set set, uint64_t number)
{
    return (set.words[number / 64] >> number % 64 & 1) != 0;
}

/* False if it was there already. */
static inline bool bit_set_add(struct bit_set set, uint64_t number)
{
    const bool is_new = !bit_set_has(set, number);
    set.words[number / 64] |= UINT64_C(1) << number % 64;
    return is_new;
}

#endif
