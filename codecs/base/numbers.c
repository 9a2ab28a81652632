#include "codecs/base/numbers.h"

static bool is_native(const struct reader *from, size_t width)
{
    return width == sizeof(uint64_t) &&
           from->big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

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
    *numbers = (struct numbers){items, count};
    if (is_native(&from, width)) {
        memcpy(items, from.next, count * sizeof *items);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        items[i] = read_uint(&from, width);
    }
    return true;
}

bool borrow_numbers(struct arena *arena, struct reader from, struct numbers *numbers)
{
    const size_t width = sizeof *numbers->items;
    if (!is_native(&from, width) || from.left < width || (uintptr_t)from.next % width != 0) {
        return load_numbers(arena, from, width, numbers);
    }
    const union {
        const void *stored;
        uint64_t *items;
    } start = {from.next};
    *numbers = (struct numbers){start.items, from.left / width};
    return budget_spend(arena->budget, RESOURCE_MEMORY, from.left);
}

void write_numbers(struct writer *writer, struct numbers numbers)
{
    const bool big_endian = writer->big_endian;
    uint8_t *room = numbers.count > 0 ? writer_extend(writer, 8 * (uint64_t)numbers.count) : NULL;
    for (size_t i = 0; room && i < numbers.count; i++) {
        store_uint(&room[8 * i], numbers.items[i], 8, big_endian);
    }
}
