/* How decoders get at input bytes. Only this folder does arithmetic on pointers into the input.
 *
 * A reader is a shrinking window that knows its offset in the file. A read that does not fit
 * fails the reader for good: it yields zeros and empty windows from then on, so a decoder reads a
 * group of fields and looks at `failed` once, before any of them sizes a loop or an allocation.
 * Readers are values; copy one to look ahead or to read it twice.
 *
 * Each function has a contract in regress/proof/, which ci/prove proves. The comments that begin
 * with @ are for that proof. */
#ifndef CODECS_BASE_READER_H
#define CODECS_BASE_READER_H

#include "codecs/base/bytes.h"
#include "codecs/base/observe.h"

enum { LONGEST_LEB128 = 10 };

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

/* Advances past bytes that are known to be there, and gives them. Only for this file. */
static inline const uint8_t *reader_pass_unchecked(struct reader *reader, size_t size)
{
    assert(size <= reader->left);
    const uint8_t *bytes = reader->next;
    reader->next += size;
    reader->left -= size;
    reader->offset += size;
    return bytes;
}

/* For hot paths. A plain assignment is made with wide moves, which stall on the narrow stores that
 * come just before them. */
static inline void reader_assign(struct reader *reader, struct reader value)
{
    reader->next = value.next;
    reader->left = value.left;
    reader->offset = value.offset;
    reader->big_endian = value.big_endian;
    reader->failed = value.failed;
}

/* A copy of a little-endian reader, for hot paths: the compiler then knows the byte order. */
static inline struct reader little_endian_copy(const struct reader *reader)
{
    assert(!reader->big_endian);
    return (struct reader){.next = reader->next,
                           .left = reader->left,
                           .offset = reader->offset,
                           .failed = reader->failed};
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
        reader_pass_unchecked(reader, (size_t)size);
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

/* Asks the cache for what is left. Unless it is inlined early, gcc drops the call. */
static inline __attribute__((always_inline)) void reader_prefetch(struct reader reader)
{
    enum { CACHE_LINE = 64 };
    /*@ loop assigns at; loop variant reader.left - at; */
    for (size_t at = 0; at < reader.left; at += CACHE_LINE) {
        __builtin_prefetch(reader.next + at, 0, 2);
    }
}

/* False, with the reader failed, unless so many bytes are left. */
static inline bool reader_has(struct reader *reader, size_t size)
{
    if (__builtin_expect(reader->left < size, 0)) {
        reader_fail(reader);
        return false;
    }
    return true;
}

/* Compilers turn these into one load. */
static inline uint32_t little_endian_u32(const uint8_t byte[static 4])
{
    return byte[0] | (uint32_t)byte[1] << 8 | (uint32_t)byte[2] << 16 | (uint32_t)byte[3] << 24;
}

static inline uint64_t little_endian_u64(const uint8_t byte[static 8])
{
    return little_endian_u32(byte) | (uint64_t)little_endian_u32(byte + 4) << 32;
}

/* The byte that is so far ahead, or 0 past the end. */
static inline uint8_t peek_at(const struct reader *reader, size_t distance)
{
    return distance < reader->left ? reader->next[distance] : 0;
}

static inline uint8_t peek_u8(const struct reader *reader)
{
    return peek_at(reader, 0);
}

/* Advances past `byte` if that comes next. */
static inline bool read_if(struct reader *reader, uint8_t byte)
{
    const bool present = reader->left > 0 && reader->next[0] == byte;
    if (present) {
        reader_pass_unchecked(reader, 1);
    }
    return present;
}

static inline uint8_t read_u8(struct reader *reader)
{
    observe_integer(reader, 0, 1);
    return reader_has(reader, 1) ? *reader_pass_unchecked(reader, 1) : 0;
}

static inline uint16_t read_u16(struct reader *reader)
{
    observe_integer(reader, 0, 2);
    if (!reader_has(reader, 2)) {
        return 0;
    }
    const uint8_t *byte = reader_pass_unchecked(reader, 2);
    const uint16_t value = (uint16_t)(byte[0] | (uint32_t)byte[1] << 8);
    return reader->big_endian ? __builtin_bswap16(value) : value;
}

static inline uint32_t read_u32(struct reader *reader)
{
    observe_integer(reader, 0, 4);
    const uint32_t value =
        reader_has(reader, 4) ? little_endian_u32(reader_pass_unchecked(reader, 4)) : 0;
    return reader->big_endian ? __builtin_bswap32(value) : value;
}

static inline uint64_t read_u64(struct reader *reader)
{
    observe_integer(reader, 0, 8);
    const uint64_t value =
        reader_has(reader, 8) ? little_endian_u64(reader_pass_unchecked(reader, 8)) : 0;
    return reader->big_endian ? __builtin_bswap64(value) : value;
}

/* The word that is so far ahead, or 0 if it does not fit. */
static inline uint64_t peek_u64_at(const struct reader *reader, uint8_t distance)
{
    observe_integer(reader, distance, 8);
    const uint64_t value =
        distance + 8U <= reader->left ? little_endian_u64(reader->next + distance) : 0;
    return reader->big_endian ? __builtin_bswap64(value) : value;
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

/* read_uleb128 for a number of any length. */
uint64_t read_long_uleb128(struct reader *reader);

/* Reads an unsigned LEB128 number if it is at most `max`, takes at most four bytes, and four are
 * left. It takes no branch on the length, which is hard to predict. */
static inline bool read_short_uleb128(struct reader *reader, uint64_t max, uint32_t *value)
{
    const uint32_t word = reader->left >= 4 ? little_endian_u32(reader->next) : UINT32_MAX;
    const uint32_t ends = ~word & 0x80808080;
    const uint32_t bytes = word & (ends ^ (ends - 1));
    *value = (bytes & 0x7f) | (bytes >> 1 & 0x7f << 7) | (bytes >> 2 & 0x7f << 14) |
             (bytes >> 3 & 0x7f << 21);
    if (ends == 0 || *value > max) {
        return false;
    }
    observe_field(reader->next, 0, (size_t)__builtin_ctz(ends) / 8 + 1, FORM_ULEB128);
    reader_pass_unchecked(reader, (size_t)__builtin_ctz(ends) / 8 + 1);
    return true;
}

/* An unsigned LEB128 number. Fails on one that is cut off or does not fit 64 bits. */
static inline uint64_t read_uleb128(struct reader *reader)
{
    uint32_t value = 0;
    return read_short_uleb128(reader, UINT64_MAX, &value) ? value : read_long_uleb128(reader);
}

/* The same for a signed one. */
int64_t read_sleb128(struct reader *reader);

/* The bytes before the next `separator`, which is consumed; or all that is left, if there is
 * none. `found` tells which. */
static inline struct reader read_until(struct reader *reader, uint8_t separator, bool *found)
{
    const uint8_t *end = reader->left > 0 ? memchr(reader->next, separator, reader->left) : NULL;
    *found = end != NULL;
    if (!end) {
        return read_span(reader, reader->left);
    }
    const struct reader span = read_span(reader, (size_t)(end - reader->next));
    reader_pass_unchecked(reader, 1);
    return span;
}

/* The last `size` bytes, which leave the reader. */
static inline struct reader read_suffix(struct reader *reader, uint64_t size)
{
    if (size > reader->left) {
        reader_fail(reader);
        return *reader;
    }
    const struct reader suffix = reader_from(*reader, reader->left - size);
    reader->left -= (size_t)size;
    return suffix;
}

/* Advances past `expected` if that comes next. */
static inline bool read_literal(struct reader *reader, struct bytes expected)
{
    const bool present = bytes_start_with(reader_bytes(*reader), expected);
    if (present) {
        read_span(reader, expected.size);
    }
    return present;
}

/* Advances past a run of zero bytes and returns its length. */
size_t read_zeros(struct reader *reader);

bool reader_is_zeros(struct reader reader);
size_t reader_trailing_zeros(struct reader reader);

#endif
