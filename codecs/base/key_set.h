/* A fixed set of 64-bit keys, for when they are looked up by the million. It is seeded as a key_map
 * is, and takes half of the cache that one would. */
#ifndef CODECS_BASE_KEY_SET_H
#define CODECS_BASE_KEY_SET_H

#include "codecs/base/key_map.h"

/* All zeros is an empty set. */
struct key_set {
    uint64_t seed;
    uint64_t first;  /* a slot has its key XOR this one, so a free slot holds a member too */
    uint64_t *slots; /* at least half of them are free */
    size_t mask;     /* their number less 1 */
};

/* Empty when memory ran out. */
struct key_set key_set_of(struct arena *arena, uint64_t seed, const uint64_t *keys, size_t count);

/* A search starts at a group of slots, which nearly always has room for all of its keys. */
enum { KEY_GROUP = 4 };

static inline size_t key_set_home(const struct key_set *set, uint64_t key)
{
    return scatter(key, set->seed) & set->mask & ~(size_t)(KEY_GROUP - 1);
}

/* The slot from `at` on that holds `stored`, or the free one where it belongs. */
static inline uint64_t *key_set_search(const struct key_set *set, size_t at, uint64_t stored)
{
    while (set->slots[at] != stored && set->slots[at] != 0) {
        at = (at + 1) & set->mask;
    }
    return &set->slots[at];
}

static inline bool key_set_has(const struct key_set *set, uint64_t key)
{
    if (!set->slots) {
        return false;
    }
    const size_t home = key_set_home(set, key);
    const uint64_t stored = key ^ set->first;
    /* With one predictable branch, the next lookups start before this one's slots arrive. */
    unsigned matches = 0;
    for (size_t i = 0; i < KEY_GROUP; i++) {
        matches += set->slots[home + i] == stored;
    }
    return matches > 0 || *key_set_search(set, home, stored) == stored;
}

#endif
