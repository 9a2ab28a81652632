/* A map from 64-bit keys to indexes. The file chooses the keys but cannot know the seed, so it
 * cannot make them collide. Nothing iterates over a map: no result depends on the seed. */
#ifndef CODECS_CORE_KEY_MAP_H
#define CODECS_CORE_KEY_MAP_H

#include "codecs/core/arena.h"

#define NO_INDEX SIZE_MAX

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
bool key_map_reserve(struct key_map *map, size_t count);

/* Maps `key` to `index` unless it is mapped already. Returns what the key now maps to, or
 * NO_INDEX when memory ran out. */
size_t key_map_add(struct key_map *map, uint64_t key, size_t index);

/* NO_INDEX for an absent key. */
size_t key_map_find(const struct key_map *map, uint64_t key);

#endif
