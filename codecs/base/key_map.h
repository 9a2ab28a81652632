/* A map from 64-bit keys to indexes. The file chooses the keys but cannot know the seed, so it
 * cannot make them collide. Nothing iterates over a map: no result depends on the seed. */
#ifndef CODECS_BASE_KEY_MAP_H
#define CODECS_BASE_KEY_MAP_H

#include "codecs/base/arena.h"

#define NO_INDEX SIZE_MAX

static inline uint64_t scatter_widely(uint64_t key, uint64_t seed)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    key = (key ^ seed) * golden_ratio;
    key = ((key ^ key >> 32) + seed) * golden_ratio;
    key = (key ^ key >> 29) * golden_ratio;
    return key ^ key >> 32;
}

static inline size_t scatter(uint64_t key, uint64_t seed)
{
    return (size_t)scatter_widely(key, seed);
}

struct key_slot {
    uint64_t key;
    size_t index_plus_1; /* so that a zeroed slot is free */
};

struct key_map {
    struct arena *arena;
    uint64_t seed;
    struct key_slot *slots;
    size_t slot_count;
    size_t count;
};

static inline struct key_map key_map_in(struct arena *arena, uint64_t seed)
{
    return (struct key_map){.arena = arena, .seed = seed};
}

/* Makes room for `count` keys in all, to save growing step by step. */
MUST_USE bool key_map_reserve(struct key_map *map, size_t count);

/* Maps `key` to `index` unless it is mapped already. Returns what the key now maps to, or
 * NO_INDEX when memory ran out. */
size_t key_map_add(struct key_map *map, uint64_t key, size_t index);

/* Leaves it empty, and gives its memory back. */
void key_map_clear(struct key_map *map);

/* These three need a map that has room. */
static inline size_t key_map_home(const struct key_map *map, uint64_t key)
{
    return scatter(key, map->seed) & (map->slot_count - 1);
}

/* The key's slot, or the free one where it belongs. Over a third of the slots are free. */
static inline struct key_slot *key_map_slot(const struct key_map *map, uint64_t key)
{
    size_t at = key_map_home(map, key);
    while (map->slots[at].key != key && map->slots[at].index_plus_1 != 0) {
        at = (at + 1) & (map->slot_count - 1);
    }
    return &map->slots[at];
}

/* For a key whose turn comes about so many keys later. */
enum { PREFETCH_DISTANCE = 16 };

/* Unless it is inlined early, gcc drops the call as one without effect. */
static inline __attribute__((always_inline)) void key_map_prefetch(const struct key_map *map,
                                                                   uint64_t key)
{
    __builtin_prefetch(&map->slots[key_map_home(map, key)]);
}

/* NO_INDEX for an absent key. */
static inline size_t key_map_find(const struct key_map *map, uint64_t key)
{
    return (map->count > 0 ? key_map_slot(map, key)->index_plus_1 : 0) - 1;
}

#endif
