#include "codecs/base/key_map.h"

enum { FIRST_SLOT_COUNT = 16 };

static uint64_t room_in(uint64_t slot_count)
{
    return slot_count / 8 * 5;
}

bool key_map_reserve(struct key_map *map, size_t count)
{
    if (count <= room_in(map->slot_count)) {
        return true;
    }
    uint64_t slot_count = FIRST_SLOT_COUNT;
    while (room_in(slot_count) < count) {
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
    arena_release(old.arena, old.slots, old.slot_count * sizeof *old.slots);
    return true;
}

size_t key_map_add(struct key_map *map, uint64_t key, size_t index)
{
    if (map->count >= room_in(map->slot_count) && !key_map_reserve(map, map->count + 1)) {
        return NO_INDEX;
    }
    struct key_slot *slot = key_map_slot(map, key);
    if (slot->index_plus_1 == 0) {
        *slot = (struct key_slot){key, index + 1};
        map->count++;
    }
    return slot->index_plus_1 - 1;
}

void key_map_clear(struct key_map *map)
{
    arena_release(map->arena, map->slots, map->slot_count * sizeof *map->slots);
    *map = key_map_in(map->arena, map->seed);
}
