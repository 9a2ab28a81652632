/* The only code that touches input bytes.
 *
 * A reader is a shrinking window that knows its offset in the file. A read that does not fit
 * fails the reader for good: it yields zeros and empty windows from then on, so a decoder reads a
 * group of fields and looks at `failed` once, before any of them sizes a loop or an allocation.
 * Readers are values; copy one to look ahead or to read it twice. */
#ifndef CODECS_CORE_READER_H
#define CODECS_CORE_READER_H

#include "codecs/core/bytes.h"

struct reader {
    const uint8_t *next;
    size_t left;
    uint64_t offset; /* of the next byte */
    bool big_endian;
    bool failed;
};

static inline struct reader reader_over(struct bytes bytes, uint64_t offset)
{
    return (struct reader){.next = bytes.data, .left = bytes.size, .offset = offset};
}

/* What is left, without advancing. */
static inline struct bytes reader_bytes(struct reader reader)
{
    return (struct bytes){reader.next, reader.left};
}

static inline uint64_t reader_end(struct reader reader)
{
    return reader.offset + reader.left;
}

static inline void reader_fail(struct reader *reader)
{
    reader->left = 0;
    reader->failed = true;
}

/* The next `size` bytes as a reader of their own. If they are not there, both readers fail. */
static inline struct reader read_span(struct reader *reader, uint64_t size)
{
    if (size > reader->left) {
        reader_fail(reader);
        return *reader;
    }
    struct reader span = *reader;
    span.left = (size_t)size;
    if (size > 0) {
        reader->next += size;
        reader->left -= (size_t)size;
        reader->offset += size;
    }
    return span;
}

/* The next `count` items of `item_size` bytes, which is not 0. The product cannot wrap. */
static inline struct reader read_array(struct reader *reader, uint64_t count, size_t item_size)
{
    return read_span(reader, count <= reader->left / item_size ? count * item_size : UINT64_MAX);
}

/* What is left from `start` bytes ahead. */
static inline struct reader reader_from(struct reader reader, uint64_t start)
{
    read_span(&reader, start);
    return reader;
}

/* `count` items that begin `start` bytes ahead. */
static inline struct reader reader_slice(struct reader reader, uint64_t start, uint64_t count,
                                         size_t item_size)
{
    read_span(&reader, start);
    return read_array(&reader, count, item_size);
}

static inline uint8_t read_u8(struct reader *reader)
{
    const struct reader span = read_span(reader, 1);
    return span.failed ? 0 : span.next[0];
}

static inline uint16_t read_u16(struct reader *reader)
{
    const struct reader span = read_span(reader, 2);
    if (span.failed) {
        return 0;
    }
    const uint16_t value = (uint16_t)(span.next[0] | span.next[1] << 8);
    return span.big_endian ? __builtin_bswap16(value) : value;
}

/* Compilers turn this into one load. */
static inline uint32_t little_endian_u32(const uint8_t byte[static 4])
{
    return byte[0] | (uint32_t)byte[1] << 8 | (uint32_t)byte[2] << 16 | (uint32_t)byte[3] << 24;
}

static inline uint32_t read_u32(struct reader *reader)
{
    const struct reader span = read_span(reader, 4);
    if (span.failed) {
        return 0;
    }
    const uint32_t value = little_endian_u32(span.next);
    return span.big_endian ? __builtin_bswap32(value) : value;
}

static inline uint64_t read_u64(struct reader *reader)
{
    const struct reader span = read_span(reader, 8);
    if (span.failed) {
        return 0;
    }
    const uint64_t value = little_endian_u32(span.next) | (uint64_t)little_endian_u32(span.next + 4)
                                                              << 32;
    return span.big_endian ? __builtin_bswap64(value) : value;
}

/* An unsigned integer of 1, 2, 4 or 8 bytes. */
static inline uint64_t read_uint(struct reader *reader, size_t width)
{
    switch (width) {
    case 1:
        return read_u8(reader);
    case 2:
        return read_u16(reader);
    case 4:
        return read_u32(reader);
    default:
        return read_u64(reader);
    }
}

/* These fail on a number that is cut off or does not fit 64 bits. */
uint64_t read_uleb128(struct reader *reader);
int64_t read_sleb128(struct reader *reader);

/* The bytes before the next `separator`, which is consumed; or all that is left, if there is
 * none. `found` tells which. */
struct reader read_until(struct reader *reader, uint8_t separator, bool *found);

/* The last `size` bytes, which leave the reader. */
struct reader read_suffix(struct reader *reader, uint64_t size);

/* Advances past `expected` if that comes next. */
bool read_literal(struct reader *reader, struct bytes expected);

/* Advances past a run of zero bytes and returns its length. */
size_t read_zeros(struct reader *reader);

bool reader_is_zeros(struct reader reader);
size_t reader_trailing_zeros(struct reader reader);

#endif
