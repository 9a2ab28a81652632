#include "codecs/base/writer.h"

bool writer_reserve(struct writer *writer, uint64_t count)
{
    if (!writer_failed(writer) && count > writer->capacity - writer->size) {
        const uint64_t needed = count > UINT64_MAX - writer->size ? count : writer->size + count;
        writer->data = arena_grow(writer->arena, writer->data, &writer->capacity, needed, 1);
    }
    return !writer_failed(writer);
}

void write_bytes(struct writer *writer, struct bytes bytes)
{
    uint8_t *room = bytes.size > 0 ? writer_extend(writer, bytes.size) : NULL;
    if (room) {
        memcpy(room, bytes.data, bytes.size);
    }
}

void write_string(struct writer *writer, const char *text)
{
    write_bytes(writer, bytes_of_string(text));
}

void write_zeros(struct writer *writer, uint64_t count)
{
    uint8_t *room = count > 0 ? writer_extend(writer, count) : NULL;
    if (room) {
        memset(room, 0, (size_t)count);
    }
}

void write_uleb128(struct writer *writer, uint64_t value)
{
    const size_t size = (size_t)(63 - __builtin_clzll(value | 1)) / 7 + 1;
    uint8_t *room = writer_extend(writer, size);
    if (room) {
        for (; value >= 0x80; value >>= 7) {
            *room++ = (uint8_t)(value | 0x80);
        }
        *room = (uint8_t)value;
    }
}

static inline void write_digits(struct writer *writer, uint64_t value, unsigned base,
                                size_t min_digits)
{
    uint8_t digits[sizeof "18446744073709551615"];
    size_t count = 0;
    assert(min_digits <= sizeof digits);
    do {
        digits[sizeof digits - ++count] = (uint8_t)"0123456789abcdef"[value % base];
        value /= base;
    } while (value != 0 || count < min_digits);
    write_bytes(writer, (struct bytes){&digits[sizeof digits - count], count});
}

void write_decimal(struct writer *writer, uint64_t value)
{
    write_digits(writer, value, 10, 1);
}

void write_hex(struct writer *writer, uint64_t value, int min_digits)
{
    write_digits(writer, value, 16, (size_t)min_digits);
}

void patch_bytes(struct writer *writer, uint64_t offset, struct bytes bytes)
{
    if (bytes.size > 0 && offset <= writer->size && bytes.size <= writer->size - offset) {
        memcpy(writer->data + offset, bytes.data, bytes.size);
    }
}

void patch_uint(struct writer *writer, uint64_t offset, uint64_t value, size_t width)
{
    if (width > 0 && offset <= writer->size && width <= writer->size - offset) {
        store_uint(writer->data + offset, value, width, writer->big_endian);
    }
}
