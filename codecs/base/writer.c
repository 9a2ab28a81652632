#include "codecs/base/writer.h"

#include <inttypes.h>
#include <stdio.h>

/* Room for `count` more bytes; NULL for none, and on failure. */
static uint8_t *extend(struct writer *writer, uint64_t count)
{
    if (count == 0 || writer_failed(writer)) {
        return NULL;
    }
    if (count > writer->capacity - writer->size) {
        const uint64_t needed = count > UINT64_MAX - writer->size ? count : writer->size + count;
        writer->data = arena_grow(writer->arena, writer->data, &writer->capacity, needed, 1);
        if (writer_failed(writer)) {
            return NULL;
        }
    }
    uint8_t *room = writer->data + writer->size;
    writer->size += (size_t)count;
    return room;
}

static struct bytes encode_uint(const struct writer *writer, uint8_t buffer[static 8],
                                uint64_t value, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        buffer[writer->big_endian ? width - 1 - i : i] = (uint8_t)(value >> 8 * i);
    }
    return (struct bytes){buffer, width};
}

void write_bytes(struct writer *writer, struct bytes bytes)
{
    uint8_t *room = extend(writer, bytes.size);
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
    uint8_t *room = extend(writer, count);
    if (room) {
        memset(room, 0, (size_t)count);
    }
}

void write_uint(struct writer *writer, uint64_t value, size_t width)
{
    uint8_t buffer[8];
    write_bytes(writer, encode_uint(writer, buffer, value, width));
}

void write_uleb128(struct writer *writer, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        write_u8(writer, (uint8_t)(value | 0x80));
    }
    write_u8(writer, (uint8_t)value);
}

void write_decimal(struct writer *writer, uint64_t value)
{
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    write_string(writer, digits);
}

void write_hex(struct writer *writer, uint64_t value, int min_digits)
{
    char digits[sizeof "ffffffffffffffff"];
    snprintf(digits, sizeof digits, "%0*" PRIx64, min_digits, value);
    write_string(writer, digits);
}

void patch_bytes(struct writer *writer, uint64_t offset, struct bytes bytes)
{
    if (bytes.size > 0 && offset <= writer->size && bytes.size <= writer->size - offset) {
        memcpy(writer->data + offset, bytes.data, bytes.size);
    }
}

void patch_uint(struct writer *writer, uint64_t offset, uint64_t value, size_t width)
{
    uint8_t buffer[8];
    patch_bytes(writer, offset, encode_uint(writer, buffer, value, width));
}
