/* Lines and numbers, as LLVM's text readers see them. */
#ifndef CODECS_CORE_TEXT_H
#define CODECS_CORE_TEXT_H

#include "codecs/core/context.h"

#define UTF8_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The next line that is neither empty nor starts with '#', without its LF or CRLF. False at the
 * end of the text. */
bool read_line(struct reader *text, struct reader *line);

bool is_space(uint8_t byte);

/* Without white space at either end. */
struct reader trim_spaces(struct reader text);

/* Advances past the first `part`, which is not empty. False, with nothing left, if there is none.
 */
bool read_past(struct reader *text, struct bytes part);

/* Splits at the last `separator`, which goes to neither part. False if there is none. */
bool split_at_last(struct reader text, uint8_t separator, struct reader *before,
                   struct reader *after);

/* Advances past `lower_case` if that comes next, in either case. */
bool read_ignoring_case(struct reader *text, const char *lower_case);

enum radix {
    DECIMAL,
    PREFIXED /* also 0x, 0b, 0o, and a leading 0 for octal */
};

/* Whether all of `text` is a number that fits 64 bits. */
bool parse_number(struct reader text, enum radix radix, uint64_t *value);

/* False, with a finding, if the text holds a zero byte. */
bool check_no_nul(struct context *context, struct reader text);

#endif
