#include "codecs/fields/text.h"

static uint8_t to_lower(uint8_t byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte | 0x20U : byte;
}

struct reader trim_spaces(struct reader text)
{
    for (struct reader rest = text; is_space(read_u8(&rest));) {
        text = rest;
    }
    for (struct reader rest = text;; text = rest) {
        struct reader last = read_suffix(&rest, 1);
        if (!is_space(read_u8(&last))) {
            return text;
        }
    }
}

bool read_past(struct reader *text, struct bytes part)
{
    struct reader rest_of_part = reader_over(part, 0);
    const uint8_t first = read_u8(&rest_of_part);
    for (bool found = true; found;) {
        read_until(text, first, &found);
        if (found && read_literal(text, reader_bytes(rest_of_part))) {
            return true;
        }
    }
    return false;
}

bool read_ignoring_case(struct reader *text, const char *lower_case)
{
    struct reader rest = *text;
    for (; *lower_case != '\0'; lower_case++) {
        if (to_lower(read_u8(&rest)) != (uint8_t)*lower_case) {
            return false;
        }
    }
    *text = rest;
    return true;
}

static unsigned read_base(struct reader *text)
{
    if (read_ignoring_case(text, "0x")) {
        return 16;
    }
    if (read_ignoring_case(text, "0b")) {
        return 2;
    }
    read_literal(text, BYTES("0o"));
    return 8;
}

/* 16 or more for a byte that is no digit. */
static unsigned digit_value(uint8_t byte)
{
    if (is_digit(byte)) {
        return (unsigned)(byte - '0');
    }
    return to_lower(byte) >= 'a' ? (unsigned)(to_lower(byte) - 'a' + 10) : 16;
}

bool read_prefixed(struct reader *text, uint64_t *value)
{
    const unsigned base = read_base(text);
    bool fits = digit_value(peek_u8(text)) < base;
    for (*value = 0; digit_value(peek_u8(text)) < base;) {
        fits &= !__builtin_mul_overflow(*value, base, value);
        fits &= !__builtin_add_overflow(*value, digit_value(read_u8(text)), value);
    }
    return fits;
}

bool check_no_nul(struct context *context, struct reader text)
{
    bool found = false;
    const struct reader before = read_until(&text, 0, &found);
    if (found) {
        report(context, RULE_TEXT_NUL, reader_end(before), "there is a zero byte in the text");
    }
    return !found;
}
