/* Builds output in an arena. A write fails only by exhausting the arena's budget, and then all
 * later writes do nothing, so an encoder writes on and its caller looks at the budget once. */
#ifndef CODECS_BASE_WRITER_H
#define CODECS_BASE_WRITER_H

#include "codecs/base/arena.h"

struct writer {
    struct arena *arena;
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool big_endian;
};

static inline struct writer writer_in(struct arena *arena)
{
    return (struct writer){.arena = arena};
}

static inline struct bytes writer_bytes(const struct writer *writer)
{
    return (struct bytes){writer->data, writer->size};
}

static inline bool writer_failed(const struct writer *writer)
{
    return writer->arena->budget->exhausted;
}

/* Makes room for `count` more bytes, to save growing step by step. False once it has failed. */
bool writer_reserve(struct writer *writer, uint64_t count);

/* Appends `count` bytes, at least one, which the caller must fill. NULL on failure. */
static inline uint8_t *writer_extend(struct writer *writer, uint64_t count)
{
    assert(count > 0);
    if (count > writer->capacity - writer->size ? !writer_reserve(writer, count)
                                                : writer_failed(writer)) {
        return NULL;
    }
    uint8_t *room = writer->data + writer->size;
    writer->size += (size_t)count;
    return room;
}

/* `width` is 1 to 8. */
static inline void store_uint(uint8_t *room, uint64_t value, size_t width, bool big_endian)
{
    assert(width >= 1 && width <= sizeof value);
    value = big_endian ? __builtin_bswap64(value << (64 - 8 * width)) : value;
    value = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(value) : value;
    memcpy(room, &value, width);
}

static inline void write_uint(struct writer *writer, uint64_t value, size_t width)
{
    uint8_t *room = width > 0 ? writer_extend(writer, width) : NULL;
    if (room) {
        store_uint(room, value, width, writer->big_endian);
    }
}

void write_bytes(struct writer *writer, struct bytes bytes);
void write_string(struct writer *writer, const char *text);
void write_zeros(struct writer *writer, uint64_t count);
void write_uleb128(struct writer *writer, uint64_t value);
void write_decimal(struct writer *writer, uint64_t value);

/* Lower-case hex digits, with leading zeros up to `min_digits`. */
void write_hex(struct writer *writer, uint64_t value, int min_digits);

static inline void write_u8(struct writer *writer, uint8_t value)
{
    write_uint(writer, value, 1);
}

static inline void write_u32(struct writer *writer, uint32_t value)
{
    write_uint(writer, value, 4);
}

static inline void write_u64(struct writer *writer, uint64_t value)
{
    write_uint(writer, value, 8);
}

/* Zeros that make what was written since `start` a multiple of 8 bytes. */
static inline void write_padding(struct writer *writer, size_t start)
{
    write_zeros(writer, padding_to_8(writer->size - start));
}

/* These replace bytes already written, such as a length that was not yet known. */
void patch_bytes(struct writer *writer, uint64_t offset, struct bytes bytes);
void patch_uint(struct writer *writer, uint64_t offset, uint64_t value, size_t width);

#endif
