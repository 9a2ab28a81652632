#include "codecs/core/text.h"

bool read_line(struct reader *text, struct reader *line)
{
    while (text->left > 0) {
        bool terminated = false;
        *line = read_until(text, '\n', &terminated);
        struct reader shorter = *line;
        struct reader last = read_suffix(&shorter, 1);
        if (terminated && read_u8(&last) == '\r') {
            *line = shorter;
        }
        struct reader start = *line;
        if (line->left > 0 && read_u8(&start) != '#') {
            return true;
        }
    }
    return false;
}

/* Not <ctype.h>: a verdict must not depend on the host program's locale. */
bool is_space(uint8_t byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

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
    for (bool found = true; found;) {
        read_until(text, part.data[0], &found);
        if (found && read_literal(text, (struct bytes){part.data + 1, part.size - 1})) {
            return true;
        }
    }
    return false;
}

bool split_at_last(struct reader text, uint8_t separator, struct reader *before,
                   struct reader *after)
{
    *before = text;
    while (before->left > 0) {
        struct reader last = read_suffix(before, 1);
        if (read_u8(&last) == separator) {
            *after = reader_from(text, before->left + 1);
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
    const bool octal =
        read_literal(text, BYTES("0o")) || bytes_start_with(reader_bytes(*text), BYTES("0"));
    return octal ? 8 : 10;
}

/* 16 or more for a byte that is no digit. */
static unsigned digit_value(uint8_t byte)
{
    if (byte >= '0' && byte <= '9') {
        return (unsigned)(byte - '0');
    }
    return to_lower(byte) >= 'a' ? (unsigned)(to_lower(byte) - 'a' + 10) : 16;
}

bool parse_number(struct reader text, enum radix radix, uint64_t *value)
{
    const unsigned base = radix == PREFIXED ? read_base(&text) : 10;
    uint64_t number = 0;
    do {
        const unsigned digit = digit_value(read_u8(&text));
        if (digit >= base || __builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, digit, &number)) {
            return false;
        }
    } while (text.left > 0);
    *value = number;
    return true;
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
