/* Edits of a dump. They know CBOR but not the schema, so they keep up with it. */
#include "fuzz/mutator/edit.h"

#include <cbor.h>

enum { MAX_DEPTH = 16 };

static size_t offset_of(const struct mutant *dump, const uint8_t *place)
{
    return (size_t)(place - dump->data);
}

struct bytes encode_head(uint8_t room[static LONGEST_HEAD], enum item_type type, uint64_t value)
{
    const size_t size = cbor_encode_uint(value, room, LONGEST_HEAD);
    room[0] |= (uint8_t)(type << 5);
    return (struct bytes){room, size};
}

static void set_head(struct mutant *dump, struct item item, uint64_t value)
{
    uint8_t head[LONGEST_HEAD];
    replace_bytes(dump, offset_of(dump, item.whole.data), item.whole.size - item.inside.left,
                  encode_head(head, item.type, value));
}

void change_inside(struct mutant *dump, struct item item, struct bytes part, struct bytes with,
                   uint64_t value)
{
    if (dump->size + with.size + LONGEST_HEAD <= dump->capacity &&
        replace_bytes(dump, offset_of(dump, part.data), part.size, with)) {
        set_head(dump, item, value);
    }
}

static bool has_members(struct item item)
{
    return (item.type == ITEM_ARRAY || item.type == ITEM_MAP) && item.inside.left > 0;
}

/* An element, or a key with its value. Long ones are likelier, since they hold more. */
static struct bytes random_member(struct mutant *dump, struct item list, struct item *value)
{
    const size_t left_after = random_below(dump, list.inside.left);
    const uint8_t *start = NULL;
    do {
        start = list.inside.next;
        if (list.type == ITEM_MAP) {
            read_item(&list.inside);
        }
        *value = read_item(&list.inside);
    } while (list.inside.left > left_after);
    return (struct bytes){start, (size_t)(list.inside.next - start)};
}

static struct item random_item(struct mutant *dump, struct item item)
{
    for (int depth = 0; depth < MAX_DEPTH && has_members(item); depth++) {
        random_member(dump, item, &item);
        if (one_in(dump, 6)) {
            break;
        }
    }
    return item;
}

struct item random_part(struct mutant *dump, struct item item)
{
    do {
        struct reader members = item.inside;
        const uint64_t count = has_members(item) ? item.value : 0;
        const uint64_t index = count > 0 ? 1 + random_below(dump, count) : 0;
        for (uint64_t left = item.type == ITEM_MAP ? 2 * index : index; left > 0; left--) {
            item = read_item(&members);
        }
    } while (has_members(item) && (item.type == ITEM_MAP || one_in(dump, 2)));
    return item;
}

static void edit_string(struct mutant *dump, struct item string)
{
    static const char *const pieces[] = {
        "",  "a", "7",  ":", ";",    " ",    "$",        "#",       "[",         "]", " @ ",
        "!", "-", "\n", "'", "\x01", "\xff", "\xc3\xa9", ".llvm.1", ".__uniq.2", ".", "\r"};
    const size_t start = one_in(dump, 2) ? 0 : random_below(dump, string.inside.left + 1);
    const size_t size = one_in(dump, 2) ? 0 : string.inside.left - start;
    const struct bytes piece = one_in(dump, COUNT_OF(pieces))
                                   ? BYTES("\0")
                                   : bytes_of_string(pieces[random_below(dump, COUNT_OF(pieces))]);
    change_inside(dump, string, (struct bytes){string.inside.next + start, size}, piece,
                  string.inside.left - size + piece.size);
}

static void edit_list(struct mutant *dump, struct item list)
{
    struct item value;
    const struct bytes member = random_member(dump, list, &value);
    if (list.type == ITEM_MAP || one_in(dump, 3)) {
        change_inside(dump, list, member, BYTES(""), list.value - 1);
    } else {
        const struct bytes place = {random_member(dump, list, &value).data, 0};
        change_inside(dump, list, place, member, list.value + 1);
    }
}

static void toggle_flag(struct mutant *dump, struct item flags)
{
    static const char *const encoded[] = {"\x6cloop-entries",
                                          "\x62ir",
                                          "\x71"
                                          "context-sensitive",
                                          "\x6b"
                                          "entry-first",
                                          "\x6d"
                                          "byte-coverage",
                                          "\x6c"
                                          "entries-only",
                                          "\x68temporal",
                                          "\x68"
                                          "contexts",
                                          "\x66probes",
                                          "\x6bpre-inlined",
                                          "\x71"
                                          "fs-discriminators",
                                          "\x67partial"};
    const struct bytes flag = bytes_of_string(encoded[random_below(dump, COUNT_OF(encoded))]);
    const uint8_t *found = memmem(flags.inside.next, flags.inside.left, flag.data, flag.size);
    if (found) {
        change_inside(dump, flags, (struct bytes){found, flag.size}, BYTES(""), flags.value - 1);
    } else {
        change_inside(dump, flags, (struct bytes){flags.inside.next, 0}, flag, flags.value + 1);
    }
}

void edit_dump(struct mutant *dump, bool content_only)
{
    const struct item root = item_of((struct bytes){dump->data, dump->size});
    const struct item content = item_entry(root, BYTES("content"));
    const struct item flags = item_entry(content, BYTES("flags"));
    if (flags.type == ITEM_ARRAY && one_in(dump, 16)) {
        toggle_flag(dump, flags);
        return;
    }
    const struct item scope = has_members(content) && content_only ? content : root;
    const struct item item = random_item(dump, scope);
    const struct item other = random_item(dump, scope);
    if (item.type == other.type && one_in(dump, 3)) {
        replace_bytes(dump, offset_of(dump, item.whole.data), item.whole.size, other.whole);
    } else if (item.type == ITEM_NUMBER) {
        set_head(dump, item, telling_number(dump, item.value));
    } else if (item.type == ITEM_SIMPLE) {
        set_head(dump, item, item.value == ITEM_TRUE ? ITEM_FALSE : ITEM_TRUE);
    } else if (item.type == ITEM_BYTES) {
        edit_string(dump, item);
    } else if (has_members(item)) {
        edit_list(dump, item);
    }
}
