#include "codecs/base/key_map.h"

enum { FIRST_SLOT_COUNT = 16 };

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
            *key_map_slot(map, old.slots[i].key) = old.slots[i];
        }
    }
    return true;
}

size_t key_map_add(struct key_map *map, uint64_t key, size_t index)
{
    if (map->count >= map->slot_count / 2 && !key_map_reserve(map, map->count + 1)) {
        return NO_INDEX;
    }
    struct key_slot *slot = key_map_slot(map, key);
    if (slot->index_plus_1 == 0) {
        *slot = (struct key_slot){key, index + 1};
        map->count++;
    }
    return slot->index_plus_1 - 1;
}
