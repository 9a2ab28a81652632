/* Lines and numbers, as LLVM's text readers see them. */
#ifndef CODECS_FIELDS_TEXT_H
#define CODECS_FIELDS_TEXT_H

#include "codecs/base/scans.h"
#include "codecs/report/context.h"

#define UTF8_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Advances past an LF or CRLF. Also true at the end of the text. */
static inline bool read_line_end(struct reader *text)
{
    return read_if(text, '\n') || read_literal(text, BYTES("\r\n")) || text->left == 0;
}

/* What is left of the line, without its LF or CRLF. */
static inline struct reader read_rest_of_line(struct reader *text)
{
    bool terminated = false;
    struct reader line = read_until(text, '\n', &terminated);
    if (terminated && peek_at(&line, line.left - 1) == '\r') {
        read_suffix(&line, 1);
    }
    return line;
}

/* Advances to the next line that is neither empty nor starts with '#'. False if there is none. */
static inline bool find_line(struct reader *text)
{
    while (text->left > 0) {
        bool terminated = false;
        const uint8_t first = peek_u8(text);
        if (first == '#') {
            read_until(text, '\n', &terminated);
        } else if (first > '\r' || !read_line_end(text)) {
            return true;
        }
    }
    return false;
}

/* Takes that line. */
static inline bool read_line(struct reader *text, struct reader *line)
{
    const bool found = find_line(text);
    *line = read_rest_of_line(text);
    return found;
}

/* Not <ctype.h>: a verdict must not depend on the host program's locale. */
static inline bool is_space(uint8_t byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool is_digit(uint8_t byte)
{
    return byte >= '0' && byte <= '9';
}

/* Without white space at either end. */
struct reader trim_spaces(struct reader text);

/* Advances past the first `part`, which is not empty; or to the end, with the result false. */
MUST_USE bool read_past(struct reader *text, struct bytes part);

/* Splits at the last `separator`, which goes to neither part. False if there is none. */
static inline bool split_at_last(struct reader text, uint8_t separator, struct reader *before,
                                 struct reader *after)
{
    for (size_t at = text.left; at-- > 0;) {
        if (peek_at(&text, at) == separator) {
            *after = reader_from(text, at + 1);
            *before = read_span(&text, at);
            return true;
        }
    }
    return false;
}

/* Advances past `lower_case` if that comes next, in either case. */
MUST_USE bool read_ignoring_case(struct reader *text, const char *lower_case);

enum radix {
    DECIMAL,
    PREFIXED /* also 0x, 0b, 0o, and a leading 0 for octal */
};

/* Goes on from the first `length` digits, which make `number`. */
static inline bool read_decimal_from(struct reader *text, size_t length, uint64_t number,
                                     uint64_t *value)
{
    for (unsigned digit = 0; (digit = peek_at(text, length) - (unsigned)'0') < 10; length++) {
        if (__builtin_expect(number >= UINT64_MAX / 10, 0) && number > (UINT64_MAX - digit) / 10) {
            return false;
        }
        number = 10 * number + digit;
    }
    *value = number;
    observe_field(text->next, 0, length, FORM_DECIMAL);
    read_span(text, length);
    return length > 0;
}

/* Advances past a run of digits. False if there is none, or it does not fit 64 bits. */
static inline bool read_decimal(struct reader *text, uint64_t *value)
{
    return read_decimal_from(text, 0, 0, value);
}

/* The same for a number that is usually long, such as a hash. */
static inline bool read_long_decimal(struct reader *text, uint64_t *value)
{
    uint64_t number = 0;
    size_t length = 0;
    for (uint32_t digits = 0; length < 16 && peek_8_digits(text, length, &digits); length += 8) {
        number = 100000000 * number + digits;
    }
    return read_decimal_from(text, length, number, value);
}

/* The same for a number that starts with 0, and so may be in another base. */
MUST_USE bool read_prefixed(struct reader *text, uint64_t *value);

static inline bool read_number(struct reader *text, enum radix radix, uint64_t *value)
{
    if (radix == DECIMAL) {
        return read_decimal(text, value);
    }
    if (peek_u8(text) != '0') {
        return read_long_decimal(text, value);
    }
    /* A copy, so that the caller's can stay in registers. */
    struct reader rest = little_endian_copy(text);
    const bool fits = read_prefixed(&rest, value);
    read_span(text, rest.offset - text->offset);
    return fits;
}

/* Whether all of `text` is such a number. If not, `value` stays as it was. */
static inline bool parse_number(struct reader text, enum radix radix, uint64_t *value)
{
    uint64_t number = 0;
    const bool is_number = read_number(&text, radix, &number) && text.left == 0;
    if (is_number) {
        *value = number;
    }
    return is_number;
}

/* False, with a finding, if the text holds a zero byte. */
MUST_USE bool check_no_nul(struct context *context, struct reader text);

#endif
