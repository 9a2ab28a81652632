#include "codecs/report/escape.h"

#include <stdio.h>

uint32_t read_utf8(struct reader *reader)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};

    const uint8_t lead = read_u8(reader);
    if (lead < 0x80) {
        return lead;
    }
    if (lead < 0xc0 || lead >= 0xf8) {
        return NOT_UTF8;
    }
    const unsigned followers = 1U + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t code_point = lead & 0x3fU >> followers;
    struct reader ahead = *reader;
    for (unsigned i = 0; i < followers; i++) {
        const uint8_t byte = read_u8(&ahead);
        if ((byte & 0xc0) != 0x80) {
            return NOT_UTF8;
        }
        code_point = code_point << 6 | (byte & 0x3fU);
    }
    const bool surrogate = code_point >= 0xd800 && code_point <= 0xdfff;
    if (code_point < smallest[followers] || code_point > 0x10ffff || surrogate) {
        return NOT_UTF8;
    }
    *reader = ahead;
    return code_point;
}

bool is_utf8(struct bytes bytes)
{
    struct reader reader = reader_over(bytes, 0);
    while (reader.left > 0) {
        if (read_utf8(&reader) == NOT_UTF8) {
            return false;
        }
    }
    return true;
}

bool needs_escape(uint32_t code_point)
{
    static const struct {
        uint32_t first;
        uint32_t last;
    } ranges[] = {{0, 0x1f},        {0x7f, 0x9f},     {0xad, 0xad},
                  {0x61c, 0x61c},   {0x200b, 0x200f}, {0x2028, 0x202e},
                  {0x2060, 0x2069}, {0xfeff, 0xfeff}, {0xfffe, 0xffff}};

    for (size_t i = 0; i < COUNT_OF(ranges) && code_point >= ranges[i].first; i++) {
        if (code_point <= ranges[i].last) {
            return true;
        }
    }
    return false;
}

bool starts_log_command(struct reader text, uint32_t before)
{
    const bool follows_word = before > ' ' && before <= '~';
    return read_literal(&text, BYTES("##[")) || (!follows_word && read_literal(&text, BYTES("::")));
}

size_t escape_text(char *text, size_t capacity, struct bytes bytes)
{
    enum { ESCAPE_LENGTH = sizeof "\\x00" - 1 };

    struct reader reader = reader_over(bytes, 0);
    size_t length = 0;
    for (uint32_t before = 0; reader.left > 0;) {
        struct reader ahead = reader;
        const uint32_t code_point = read_utf8(&ahead);
        const size_t size = reader.left - ahead.left;
        const bool escaped = code_point == NOT_UTF8 || needs_escape(code_point) ||
                             starts_log_command(reader, before);
        before = code_point;
        if (size * (escaped ? ESCAPE_LENGTH : 1) >= capacity - length) {
            break;
        }
        for (size_t i = 0; i < size; i++) {
            length += (size_t)snprintf(text + length, capacity - length, escaped ? "\\x%02x" : "%c",
                                       read_u8(&reader));
        }
    }
    if (capacity > 0) {
        text[length] = '\0';
    }
    return bytes.size - reader.left;
}

struct quoted quote(struct bytes bytes)
{
    struct quoted quoted;
    char inner[sizeof quoted.text - sizeof "\"...\""];
    const bool whole = escape_text(inner, sizeof inner, bytes) == bytes.size;
    snprintf(quoted.text, sizeof quoted.text, "\"%s%s\"", inner, whole ? "" : "...");
    return quoted;
}

struct quoted hex_text(struct bytes id)
{
    enum { SHOWN = 32 };
    struct quoted hex = {""};
    size_t count = 0;
    for (; count < id.size && count < SHOWN; count++) {
        snprintf(&hex.text[2 * count], sizeof "ff", "%02x", byte_at(id, count));
    }
    snprintf(&hex.text[2 * count], sizeof "...", "%s", count < id.size ? "..." : "");
    return hex;
}
