#include "codecs/base/key_set.h"

struct key_set key_set_of(struct arena *arena, uint64_t seed, const uint64_t *keys, size_t count)
{
    uint64_t slot_count = KEY_GROUP;
    while (slot_count / 2 < count) {
        slot_count *= 2;
    }
    uint64_t *slots = count > 0 ? arena_alloc(arena, slot_count, sizeof *slots) : NULL;
    if (!slots) {
        return (struct key_set){0};
    }
    const struct key_set set = {seed, keys[0], slots, (size_t)slot_count - 1};
    for (size_t i = 0; i < count; i++) {
        if (count - i > PREFETCH_DISTANCE) {
            __builtin_prefetch(&slots[key_set_home(&set, keys[i + PREFETCH_DISTANCE])]);
        }
        const uint64_t stored = keys[i] ^ set.first;
        *key_set_search(&set, key_set_home(&set, keys[i]), stored) = stored;
    }
    return set;
}
