/* What ci/prove has Frama-C's Eva analyse: each function of reader.h and bytes.h, on every window
 * of up to MAX_WINDOW bytes, with any contents, offset, byte order and arguments.
 *
 * A window is an allocation of its own, so any access outside it is an alarm. Every reader that
 * results is shown to be a part of that window, so the result holds for any sequence of calls. */
#include "codecs/base/reader.c" /* NOLINT(bugprone-suspicious-include): one copy of each inline */

#include <assert.h>
#include <stdlib.h>

#ifndef MAX_WINDOW
#define MAX_WINDOW 16
#endif

enum { MAX_LITERAL = 12 };

/* Eva takes each read of this for any value. */
static volatile uint64_t anything;

/* Eva tracks no relation between two numbers, so each size that could fit becomes a case of its
 * own. All larger ones are one more. */
static uint64_t any_size(size_t room)
{
    for (uint64_t size = 0; size <= room; size++) {
        if (anything) {
            return size;
        }
    }
    const uint64_t size = anything;
    return size > room ? size : UINT64_MAX;
}

/* Likewise, each place at which the byte could be found. */
void *memchr(const void *data, int byte, size_t size) /* NOLINT(readability-inconsistent-*) */
{
    /*@ assert \valid_read((char *)data + (0 .. size - 1)); */
    for (size_t i = 0; i < size; i++) {
        if (((const uint8_t *)data)[i] == (uint8_t)byte) {
            return (uint8_t *)data + i;
        }
    }
    return NULL;
}

static uint8_t *any_bytes(size_t size)
{
    uint8_t *data = size > 0 || anything ? malloc(size) : NULL;
    assert(data || size == 0);
    for (size_t i = 0; i < size; i++) {
        data[i] = (uint8_t)anything;
    }
    return data;
}

static void assert_part_of(struct reader part, struct reader whole)
{
    const size_t start = part.next == whole.next ? 0 : (size_t)(part.next - whole.next);
    assert(start <= whole.left && part.left <= whole.left - start);
    assert(!part.failed || part.left == 0);
    assert(part.failed || !whole.failed);
}

static void read_any_number(struct reader *reader)
{
    if (anything) {
        read_uint(reader, anything);
    } else if (anything) {
        read_uleb128(reader);
    } else {
        read_sleb128(reader);
    }
}

static struct reader read_any_part(struct reader *reader)
{
    bool found = false;
    if (anything) {
        return read_span(reader, any_size(reader->left));
    }
    if (anything) {
        return reader_from(*reader, any_size(reader->left));
    }
    if (anything) {
        return read_suffix(reader, any_size(reader->left));
    }
    if (anything) { /* a span and then an array, so a few counts stand for all */
        return reader_slice(*reader, any_size(reader->left), anything ? 1 : UINT64_MAX, 2);
    }
    return read_until(reader, (uint8_t)anything, &found);
}

static struct reader read_any_items(struct reader *reader)
{
    const size_t item_size = any_size(reader->left);
    if (item_size == 0) {
        return *reader;
    }
    return read_array(reader, any_size(reader->left / item_size), item_size);
}

static void inspect(struct reader *reader)
{
    if (anything) {
        reader_prefetch(*reader);
        peek_u8(reader);
        peek_at(reader, any_size(reader->left));
        peek_u64_at(reader, (uint8_t)any_size(reader->left));
    } else if (anything) {
        struct reader copy = *reader;
        read_if(&copy, (uint8_t)anything);
        reader_assign(reader, copy);
    } else if (anything) {
        assert(reader_trailing_zeros(*reader) <= reader->left);
    } else if (anything) {
        reader_is_zeros(*reader);
    } else if (anything) {
        bytes_contain(reader_bytes(*reader), (uint8_t)anything);
        byte_at(reader_bytes(*reader), any_size(reader->left));
        assert(bytes_prefix(reader_bytes(*reader), any_size(reader->left)).size <= reader->left);
    } else if (anything) {
        reader->big_endian = false;
        reader_assign(reader, little_endian_copy(reader));
    } else {
        padding_to_8(reader_end(*reader));
        read_zeros(reader);
    }
}

static void call_anything(const struct reader whole)
{
    struct reader reader = whole;
    if (anything) {
        read_any_number(&reader);
    } else if (anything) {
        assert_part_of(read_any_part(&reader), whole);
    } else if (anything) {
        assert_part_of(read_any_items(&reader), whole);
    } else {
        inspect(&reader);
    }
    assert_part_of(reader, whole);
}

static void compare_with_literals(const struct reader whole)
{
    for (size_t size = 0; size <= MAX_LITERAL; size++) {
        uint8_t *data = any_bytes(size);
        const struct bytes literal = {data, size};
        struct reader reader = whole;
        bytes_compare(reader_bytes(whole), literal);
        bytes_equal(reader_bytes(whole), literal);
        read_literal(&reader, literal);
        assert_part_of(reader, whole);
        free(data);
    }
}

static void try_window(size_t size)
{
    uint8_t *data = any_bytes(size);
    struct reader whole = reader_over((struct bytes){data, size}, anything);
    whole.big_endian = anything != 0;
    if (anything) {
        reader_fail(&whole);
    }
    call_anything(whole);
    compare_with_literals(whole);
    free(data);
}

int main(void)
{
    uint64_t maximum = anything;
    keep_larger(&maximum, anything);
    add_saturating(&maximum, anything);
    assert(bytes_of_string("abc").size == 3);
    for (size_t size = 0; size <= MAX_WINDOW; size++) {
        try_window(size);
    }
    return 0;
}
