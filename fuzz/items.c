#include "fuzz/items.h"

#include "fuzz/tally.h"

#include <inttypes.h>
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

struct item item_under(struct item map, const char *key)
{
    return item_entry(map, bytes_of_string(key));
}

struct item item_at(struct item array, uint64_t index)
{
    if (array.type != ITEM_ARRAY || index >= array.value) {
        return (struct item){0};
    }
    for (; index > 0; index--) {
        read_item(&array.inside);
    }
    return read_item(&array.inside);
}

bool item_has(struct item array, struct item element)
{
    while (array.inside.left > 0) {
        if (bytes_equal(read_item(&array.inside).whole, element.whole)) {
            return true;
        }
    }
    return false;
}

bool item_lists(struct item array, const char *text)
{
    while (array.inside.left > 0) {
        if (bytes_equal(item_bytes(read_item(&array.inside)), bytes_of_string(text))) {
            return true;
        }
    }
    return false;
}

struct item_text item_text(struct item item)
{
    struct item_text shown = {"nothing"};
    if (item.type == ITEM_BYTES || item.type == ITEM_TEXT) {
        profcheck_escape(shown.text, sizeof shown.text, item.inside.next, item.inside.left);
    } else if (is_present(item)) {
        const bool is_list = item.type == ITEM_ARRAY || item.type == ITEM_MAP;
        snprintf(shown.text, sizeof shown.text, "%" PRIu64 "%s", item.value,
                 is_list ? " items" : "");
    }
    return shown;
}

bool is_at(const struct difference *difference, const char *key, unsigned indexes)
{
    const char *last = strrchr(difference->path, '/');
    if (!last || strcspn(last + 1, "[") != strlen(key) ||
        strncmp(last + 1, key, strlen(key)) != 0) {
        return false;
    }
    for (; *last != '\0'; last++) {
        indexes -= *last == '[';
    }
    return indexes == 0;
}

struct comparer {
    struct excuse excuse;
    char path[256];
    struct difference found; /* the latest single value that differs */
    char found_at[256];
};

static struct item label_of(struct item function)
{
    const struct item name = item_under(function, "name");
    const struct item guid = item_under(function, "guid");
    return is_present(name) ? name : is_present(guid) ? guid : item_under(function, "path");
}

/* NOLINTBEGIN(misc-no-recursion): the schema of the content fixes the depth */
static bool differ(struct comparer *comparer, struct difference pair);

/* `step` leads from the current path to the pair. */
static bool differ_at(struct comparer *comparer, const char *step, struct difference pair)
{
    const size_t length = strlen(comparer->path);
    strncat(comparer->path, step, sizeof comparer->path - length - 1);
    const bool differs = differ(comparer, pair);
    comparer->path[length] = '\0';
    return differs;
}

/* Of the keys that we have, or else of those that we lack. */
static bool entries_differ(struct comparer *comparer, struct difference maps, bool of_ours)
{
    for (struct reader keys = of_ours ? maps.ours.inside : maps.theirs.inside; keys.left > 0;) {
        const struct bytes key = item_bytes(read_item(&keys));
        read_item(&keys);
        const struct difference pair = {maps.path, item_entry(maps.ours, key),
                                        item_entry(maps.theirs, key), maps.function};
        char step[64];
        snprintf(step, sizeof step, "/%.*s", (int)key.size, key.data);
        if (is_present(pair.ours) == of_ours && differ_at(comparer, step, pair)) {
            return true;
        }
    }
    return false;
}

static bool elements_differ(struct comparer *comparer, struct difference lists)
{
    for (size_t i = 0; lists.ours.inside.left > 0 || lists.theirs.inside.left > 0; i++) {
        struct difference pair = lists;
        pair.ours = read_item(&lists.ours.inside);
        pair.theirs = read_item(&lists.theirs.inside);
        if (bytes_equal(pair.ours.whole, pair.theirs.whole)) {
            continue;
        }
        char step[32];
        snprintf(step, sizeof step, "[%zu]", i);
        if (differ_at(comparer, step, pair)) {
            return true;
        }
    }
    return false;
}

static bool differ(struct comparer *comparer, struct difference pair)
{
    if (bytes_equal(pair.ours.whole, pair.theirs.whole) ||
        (pair.theirs.type == ITEM_SIMPLE && pair.theirs.value == ITEM_UNDEFINED)) {
        return false;
    }
    bool differs = true;
    if (pair.ours.type == ITEM_MAP && pair.theirs.type == ITEM_MAP) {
        pair.function = is_present(label_of(pair.ours)) ? pair.ours : pair.function;
        differs = entries_differ(comparer, pair, true) || entries_differ(comparer, pair, false);
    } else if (pair.ours.type == ITEM_ARRAY && pair.theirs.type == ITEM_ARRAY) {
        differs = elements_differ(comparer, pair);
    } else {
        comparer->found = pair;
        memcpy(comparer->found_at, comparer->path, sizeof comparer->path);
    }
    return differs &&
           !(comparer->excuse.covers && comparer->excuse.covers(&pair, comparer->excuse.state));
}
/* NOLINTEND(misc-no-recursion) */

const char *item_difference_but(struct item ours, struct item theirs, struct excuse excuse)
{
    struct comparer comparer = {.excuse = excuse};
    if (!differ(&comparer, (struct difference){comparer.path, ours, theirs, {0}})) {
        return NULL;
    }
    /* Where a content has a table of names, a function has an index into it. */
    const struct item index = item_under(comparer.found.function, "name");
    const struct item label = is_present(index) && index.type == ITEM_NUMBER
                                  ? item_at(item_under(ours, "names"), index.value)
                                  : label_of(comparer.found.function);
    return faultf("%s: we have %s, and the judge %s%s%s", comparer.found_at,
                  item_text(comparer.found.ours).text, item_text(comparer.found.theirs).text,
                  is_present(label) ? ", in " : "", is_present(label) ? item_text(label).text : "");
}

const char *item_difference(struct item ours, struct item theirs)
{
    return item_difference_but(ours, theirs, (struct excuse){0});
}
