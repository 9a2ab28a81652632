/* Makes a profile larger by repeating one part of its dump. Which numbers rise from copy to copy
 * decides what comes of it: with none it is repeated, with a depth or a caller it gets deeper, and
 * with a line but not the name beside it, that name is shared. A string just gets longer. */
#include "fuzz/mutator/edit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A copy of `item` in which the numbers that `rising` picks, by their order, are `step` higher.
 * Strings that it picks get the step as a suffix. */
static bool append_copy(struct mutant *copies, struct item item, uint64_t rising, uint64_t step)
{
    bool fits = true;
    for (struct reader rest = reader_over(item.whole, 0); fits && rest.left > 0;) {
        const struct item part = read_item_head(&rest);
        const bool may_rise = part.type == ITEM_NUMBER || part.type == ITEM_BYTES;
        const bool rises = may_rise && (rising & 1) != 0;
        rising >>= may_rise;
        char suffix[24] = "";
        if (rises && part.type == ITEM_BYTES) {
            snprintf(suffix, sizeof suffix, "%09" PRIu64, step);
        }
        const bool is_string = part.type == ITEM_BYTES || part.type == ITEM_TEXT;
        const uint64_t growth = is_string ? strlen(suffix) : rises * step;
        uint8_t head[LONGEST_HEAD];
        fits = append_bytes(copies, encode_head(head, part.type, part.value + growth)) &&
               append_bytes(copies, (struct bytes){part.inside.next, is_string ? part.value : 0}) &&
               append_bytes(copies, bytes_of_string(suffix));
    }
    return fits;
}

static void lengthen(struct mutant *dump, struct item string, struct mutant *copies, uint64_t times)
{
    const struct bytes piece = string.inside.left > 0 ? reader_bytes(string.inside) : BYTES("a");
    while (times-- > 0 && append_bytes(copies, piece)) {
    }
    change_inside(dump, string, (struct bytes){string.inside.next, 0},
                  (struct bytes){copies->data, copies->size}, string.value + copies->size);
}

/* Lists are sorted, so copies of the last element that rise stay in order. */
static void repeat(struct mutant *dump, struct item list, struct mutant *copies, uint64_t times)
{
    struct item last = {0};
    for (struct reader rest = list.inside; rest.left > 0;) {
        last = read_item(&rest);
    }
    uint64_t rising = UINT64_C(1) << random_below(dump, 4);
    if (one_in(dump, 2)) {
        rising = random_below(dump, 16);
    }
    uint64_t made = 0;
    size_t size = 0;
    while (made < times && append_copy(copies, last, rising, made + 1)) {
        made++;
        size = copies->size;
    }
    change_inside(dump, list, (struct bytes){last.whole.data + last.whole.size, 0},
                  (struct bytes){copies->data, size}, list.value + made);
}

void scale_dump(struct mutant *dump, uint64_t times)
{
    enum { ATTEMPTS = 8 };
    const struct item content =
        item_entry(item_of((struct bytes){dump->data, dump->size}), BYTES("content"));
    struct item item = {0};
    for (int i = 0; i < ATTEMPTS && item.type != ITEM_BYTES && item.type != ITEM_ARRAY; i++) {
        item = random_part(dump, content);
    }
    struct mutant copies = {.capacity = (dump->capacity - dump->size) / 2};
    copies.data = malloc(copies.capacity + 1);
    if (copies.data && item.type == ITEM_BYTES) {
        lengthen(dump, item, &copies, times);
    } else if (copies.data && item.type == ITEM_ARRAY && item.value > 0) {
        repeat(dump, item, &copies, times);
    }
    free(copies.data);
}
