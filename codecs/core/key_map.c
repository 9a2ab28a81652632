#include "codecs/core/key_map.h"

struct key_slot {
    uint64_t key;
    size_t index_plus_1; /* so that a zeroed slot is free */
};

enum { FIRST_SLOT_COUNT = 16 };

static uint64_t scramble(uint64_t key, uint64_t seed)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    key = (key ^ seed) * golden_ratio;
    key = ((key ^ key >> 32) + seed) * golden_ratio;
    key = (key ^ key >> 29) * golden_ratio;
    return key ^ key >> 32;
}

/* The key's slot, or the free one where it belongs. At least half of the slots are free. */
static struct key_slot *slot_for(const struct key_map *map, uint64_t key)
{
    const size_t mask = map->slot_count - 1;
    size_t at = (size_t)scramble(key, map->seed) & mask;
    while (map->slots[at].index_plus_1 != 0 && map->slots[at].key != key) {
        at = (at + 1) & mask;
    }
    return &map->slots[at];
}

bool key_map_reserve(struct key_map *map, size_t count)
{
    if (count <= map->slot_count / 2) {
        return true;
    }
    uint64_t slot_count = FIRST_SLOT_COUNT;
    while (slot_count / 2 < count) {
        slot_count *= 2;
    }
    struct key_slot *slots = arena_alloc(map->arena, slot_count, sizeof *slots);
    if (!slots) {
        return false;
    }
    const struct key_map old = *map;
    map->slots = slots;
    map->slot_count = (size_t)slot_count;
    for (size_t i = 0; i < old.slot_count; i++) {
        if (old.slots[i].index_plus_1 != 0) {
            *slot_for(map, old.slots[i].key) = old.slots[i];
        }
    }
    return true;
}

size_t key_map_add(struct key_map *map, uint64_t key, size_t index)
{
    if (!key_map_reserve(map, map->count + 1)) {
        return NO_INDEX;
    }
    struct key_slot *slot = slot_for(map, key);
    if (slot->index_plus_1 == 0) {
        *slot = (struct key_slot){key, index + 1};
        map->count++;
    }
    return slot->index_plus_1 - 1;
}

size_t key_map_find(const struct key_map *map, uint64_t key)
{
    const size_t index_plus_1 = map->count > 0 ? slot_for(map, key)->index_plus_1 : 0;
    return index_plus_1 > 0 ? index_plus_1 - 1 : NO_INDEX;
}
