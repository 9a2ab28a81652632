#include "fuzz/items.h"

#include <profcheck.h>
#include <stdio.h>

enum { FIRST_LONG_HEAD = 24 };

/* Reads the head, and a string's bytes. Returns how many items are directly inside. */
static uint64_t read_head(struct reader *reader, struct item *item)
{
    const uint8_t first = read_u8(reader);
    const unsigned low = first & 31;
    item->type = first >> 5;
    item->value = low < FIRST_LONG_HEAD ? low : read_uint(reader, 1U << (low - FIRST_LONG_HEAD));
    item->inside = *reader;
    if (item->type == ITEM_BYTES || item->type == ITEM_TEXT) {
        read_span(reader, item->value);
    }
    return item->type == ITEM_MAP ? 2 * item->value : item->type == ITEM_ARRAY ? item->value : 0;
}

struct item read_item(struct reader *reader)
{
    reader->big_endian = true;
    const struct reader start = *reader;
    struct item item;
    struct item nested;
    for (uint64_t left = read_head(reader, &item); left > 0 && !reader->failed; left--) {
        left += read_head(reader, &nested);
    }
    item.whole = (struct bytes){start.next, start.left - reader->left};
    item.inside.left -= reader->left;
    return item;
}

struct item read_item_head(struct reader *reader)
{
    reader->big_endian = true;
    struct item item = {0};
    read_head(reader, &item);
    return item;
}

struct item item_of(struct bytes encoded)
{
    struct reader reader = reader_over(encoded, 0);
    return read_item(&reader);
}

struct item item_entry(struct item map, struct bytes key)
{
    while (map.type == ITEM_MAP && map.inside.left > 0) {
        const struct item name = read_item(&map.inside);
        const struct item value = read_item(&map.inside);
        if (bytes_equal(reader_bytes(name.inside), key)) {
            return value;
        }
    }
    return (struct item){0};
}

/* It is built from the inside out, by putting each step of the path in front. */
static char difference[512];

static void put_in_front(const char *step)
{
    char rest[sizeof difference / 2];
    snprintf(rest, sizeof rest, "%.255s", difference);
    snprintf(difference, sizeof difference, "%s%s", step, rest);
}

static void put_item_in_front(struct item item)
{
    char text[64] = "nothing";
    if (item.type == ITEM_BYTES || item.type == ITEM_TEXT) {
        profcheck_escape(text, sizeof text, item.inside.next, item.inside.left);
    } else if (item.whole.size > 0) {
        const bool is_list = item.type == ITEM_ARRAY || item.type == ITEM_MAP;
        snprintf(text, sizeof text, "%ju%s", item.value, is_list ? " items" : "");
    }
    put_in_front(text);
}

/* NOLINTBEGIN(misc-no-recursion): the schema of the content fixes the depth */
static bool differ(struct item ours, struct item theirs);

static bool entries_differ(struct item keys, struct item ours, struct item theirs)
{
    while (keys.inside.left > 0) {
        const struct item key = read_item(&keys.inside);
        const struct bytes name = reader_bytes(key.inside);
        read_item(&keys.inside);
        if (differ(item_entry(ours, name), item_entry(theirs, name))) {
            put_item_in_front(key);
            put_in_front("/");
            return true;
        }
    }
    return false;
}

static bool elements_differ(struct item ours, struct item theirs)
{
    for (size_t i = 0; ours.inside.left > 0 || theirs.inside.left > 0; i++) {
        if (differ(read_item(&ours.inside), read_item(&theirs.inside))) {
            char step[32];
            snprintf(step, sizeof step, "[%zu]", i);
            put_in_front(step);
            return true;
        }
    }
    return false;
}

static bool differ(struct item ours, struct item theirs)
{
    if (bytes_equal(ours.whole, theirs.whole) ||
        (theirs.type == ITEM_SIMPLE && theirs.value == ITEM_UNDEFINED)) {
        return false;
    }
    if (ours.type == ITEM_MAP && theirs.type == ITEM_MAP) {
        return entries_differ(ours, ours, theirs) || entries_differ(theirs, ours, theirs);
    }
    if (ours.type == ITEM_ARRAY && theirs.type == ITEM_ARRAY) {
        return elements_differ(ours, theirs);
    }
    difference[0] = '\0';
    put_item_in_front(theirs);
    put_in_front(" against ");
    put_item_in_front(ours);
    put_in_front(": ");
    return true;
}
/* NOLINTEND(misc-no-recursion) */

const char *item_difference(struct item ours, struct item theirs)
{
    return differ(ours, theirs) ? difference : NULL;
}
