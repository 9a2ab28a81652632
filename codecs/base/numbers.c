#include "codecs/base/numbers.h"

bool load_numbers(struct arena *arena, struct reader from, size_t width, struct numbers *numbers)
{
    const size_t count = from.left / width;
    if (count == 0) {
        *numbers = (struct numbers){0};
        return true;
    }
    uint64_t *items = arena_alloc(arena, count, sizeof *items);
    if (!items) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        items[i] = read_uint(&from, width);
    }
    *numbers = (struct numbers){items, count};
    return true;
}

void write_numbers(struct writer *writer, struct numbers numbers)
{
    for (size_t i = 0; i < numbers.count; i++) {
        write_u64(writer, numbers.items[i]);
    }
}
