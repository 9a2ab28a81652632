/* Walks CBOR that is known to be well formed: our dumps and the oracle's answers. It does not use
 * the library's CBOR reader, which is among the things under test. */
#ifndef FUZZ_ITEMS_H
#define FUZZ_ITEMS_H

#include "codecs/base/reader.h"

/* CBOR's major types. */
enum item_type {
    ITEM_NUMBER = 0,
    ITEM_BYTES = 2,
    ITEM_TEXT = 3,
    ITEM_ARRAY = 4,
    ITEM_MAP = 5,
    ITEM_SIMPLE = 7
};

/* The values of ITEM_SIMPLE. */
enum { ITEM_FALSE = 20, ITEM_TRUE = 21, ITEM_UNDEFINED = 23 };

struct item {
    enum item_type type;
    uint64_t value;     /* or the length, or the count of elements or entries */
    struct bytes whole; /* empty for an item that is absent */
    struct reader inside;
};

struct item read_item(struct reader *reader);

/* Advances past the head of an item, and past a string's bytes, but not past any members. */
struct item read_item_head(struct reader *reader);

struct item item_of(struct bytes encoded);

/* The value under a key of a map. */
struct item item_entry(struct item map, struct bytes key);

/* The same for a key that is a C string. */
struct item item_under(struct item map, const char *key);

/* An element of an array; absent past the last. */
struct item item_at(struct item array, uint64_t index);

static inline bool is_present(struct item item)
{
    return item.whole.size > 0;
}

/* The bytes of a string. */
static inline struct bytes item_bytes(struct item item)
{
    return reader_bytes(item.inside);
}

/* Whether an array has this very element. */
bool item_has(struct item array, struct item element);

/* Whether an array has this string. */
bool item_lists(struct item array, const char *text);

/* A string escaped, a number in decimal, or the length of an array or map. */
struct item_text {
    char text[96];
};

struct item_text item_text(struct item item);

/* Two items that differ: single values, or lists or maps that hold such. */
struct difference {
    const char *path; /* such as "/functions[2]/hash" */
    struct item ours;
    struct item theirs;
    struct item function; /* of ours, the nearest map around them that has a name, GUID or path */
};

/* Whether the path ends in this key, and then so many indexes. */
bool is_at(const struct difference *difference, const char *key, unsigned indexes);

/* Is asked about a value that differs, and then about each item around it until it covers one. */
struct excuse {
    bool (*covers)(const struct difference *difference, const void *state);
    const void *state;
};

/* Where two items first differ without an excuse, and how, as in "/functions[2]/hash: we have 7,
 * and the judge 8, in main". NULL if they do not. CBOR's `undefined` in `theirs` matches anything.
 * The text is from faultf. */
const char *item_difference_but(struct item ours, struct item theirs, struct excuse excuse);

/* The same without excuses. */
const char *item_difference(struct item ours, struct item theirs);

#endif
