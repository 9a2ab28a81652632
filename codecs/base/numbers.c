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
    const bool big_endian = writer->big_endian;
    uint8_t *room = numbers.count > 0 ? writer_extend(writer, 8 * (uint64_t)numbers.count) : NULL;
    for (size_t i = 0; room && i < numbers.count; i++) {
        store_uint(&room[8 * i], numbers.items[i], 8, big_endian);
    }
}
