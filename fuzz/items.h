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

/* Where two items first differ, and how, as in "/functions[2]/hash: 7 against 8". NULL if they do
 * not. CBOR's `undefined` in `theirs` matches anything. The text lasts until the next call. */
const char *item_difference(struct item ours, struct item theirs);

#endif
