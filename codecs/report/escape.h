/* Keeps text from a profile from acting on a terminal or breaking a line. */
#ifndef CODECS_REPORT_ESCAPE_H
#define CODECS_REPORT_ESCAPE_H

#include "codecs/base/reader.h"

#define NOT_UTF8 UINT32_MAX

/* The next code point. An ill-formed sequence gives NOT_UTF8 and advances by one byte. */
uint32_t read_utf8(struct reader *reader);

bool is_utf8(struct bytes bytes);

/* Control characters, line separators, and marks that are invisible or reorder text. */
bool needs_escape(uint32_t code_point);

/* Whether GitHub's runner could take the text for a command, which it obeys from "##[" anywhere in
 * a line, and from "::" after white space. `before` is the character before it, or 0. */
bool starts_log_command(struct reader text, uint32_t before);

/* See profcheck_escape. */
size_t escape_text(char *text, size_t capacity, struct bytes bytes);

struct quoted {
    char text[128];
};

/* Escaped, shortened and in double quotes, for a message: `quote(name).text`. */
struct quoted quote(struct bytes bytes);

/* An id in hex digits, shortened past 32 bytes. */
struct quoted hex_text(struct bytes id);

#endif
