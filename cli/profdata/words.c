#include "cli/profdata/words.h"

#include "cli/report/terminal.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* For each argument, with all the response files that it leads to. */
enum { MAX_FILES = 1000, MAX_BYTES = 256 << 20 };

struct quota {
    size_t files;
    size_t bytes;
};

void words_add(struct words *words, const char *word)
{
    if (words->count + 1 >= words->capacity) {
        words->capacity = 2 * words->capacity + 2;
        words->items = need_memory(realloc(words->items, words->capacity * sizeof *words->items));
    }
    words->items[words->count++] = need_memory(strdup(word));
    words->items[words->count] = NULL;
}

void words_free(struct words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        free(words->items[i]);
    }
    free(words->items);
    *words = (struct words){0};
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/* Copies the text up to the next blank outside quotes, and gives the rest. */
static const char *read_word(const char *text, char *word)
{
    for (char quote = '\0'; *text != '\0' && (quote != '\0' || !is_blank(*text)); text++) {
        if (*text == '\\' && text[1] != '\0') {
            *word++ = *++text;
        } else if (*text == quote) {
            quote = '\0';
        } else if (quote == '\0' && (*text == '"' || *text == '\'')) {
            quote = *text;
        } else {
            *word++ = *text;
        }
    }
    *word = '\0';
    return text;
}

void words_add_text(struct words *words, const char *text)
{
    char *word = need_memory(malloc(strlen(text) + 1));
    for (; *text != '\0'; text += *text != '\0') {
        text = read_word(text, word);
        if (*word != '\0') {
            words_add(words, word);
        }
    }
    free(word);
}

static void put_utf8(FILE *text, uint32_t point)
{
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int trailing = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    putc((int)(leads[trailing] | point >> 6 * trailing), text);
    while (trailing-- > 0) {
        putc((int)(0x80 | (point >> 6 * trailing & 0x3f)), text);
    }
}

/* Not with iconv, whose modules the static executable lacks. False if it is malformed. */
static bool copy_utf16(const uint8_t *bytes, size_t size, FILE *text)
{
    const bool is_big_endian = bytes[0] == 0xfe;
    uint32_t high = 0; /* the first half of a pair */
    for (size_t i = 2; i + 1 < size; i += 2) {
        const uint32_t unit = (uint32_t)bytes[i + !is_big_endian] << 8 | bytes[i + is_big_endian];
        if ((high != 0) != ((unit & 0xfc00) == 0xdc00)) {
            return false;
        }
        if ((unit & 0xfc00) != 0xd800) {
            put_utf8(text, high != 0 ? 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)) : unit);
        }
        high = (unit & 0xfc00) == 0xd800 ? unit : 0;
    }
    return high == 0 && size % 2 == 0;
}

static bool starts_with(const struct text_in_memory *bytes, const char *mark)
{
    return strncmp(bytes->data, mark, strlen(mark)) == 0;
}

/* The file in UTF-8, without a byte-order mark. NULL, with a message, unless it is text. */
static char *take_text(FILE *file, const char *path, struct quota *left)
{
    static const char utf8_mark[] = "\xef\xbb\xbf";
    struct text_in_memory bytes;
    begin_text(&bytes);
    for (int byte = 0; left->bytes > 0 && (byte = getc(file)) != EOF; left->bytes--) {
        putc(byte, bytes.stream);
    }
    const int error = ferror(file) ? errno : 0;
    end_text(&bytes);

    struct text_in_memory text;
    bool is_text = true;
    if (starts_with(&bytes, "\xff\xfe") || starts_with(&bytes, "\xfe\xff")) {
        is_text = copy_utf16((const uint8_t *)bytes.data, bytes.size, begin_text(&text));
    } else {
        const size_t skipped = starts_with(&bytes, utf8_mark) ? strlen(utf8_mark) : 0;
        fwrite(bytes.data + skipped, 1, bytes.size - skipped, begin_text(&text));
    }
    end_text(&text);
    free(bytes.data);
    if (error == 0 && is_text && strlen(text.data) == text.size) {
        return text.data;
    }
    complain_of_error(error != 0 ? "cannot read the response file"
                                 : "a response file must be text, in UTF-8 or in UTF-16 with a "
                                   "byte-order mark, unlike",
                      path, error);
    free(text.data);
    return NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_FILES bounds it */
static bool add_nested(struct words *words, const char *argument, struct quota *left)
{
    FILE *file = *argument == '@' ? fopen(argument + 1, "rb") : NULL;
    if (!file && (*argument != '@' || errno == ENOENT)) {
        words_add(words, argument);
        return true;
    }
    const char *path = argument + 1;
    if (!file) {
        complain_of_error("cannot read the response file", path, errno);
        return false;
    }
    char *text = take_text(file, path, left);
    fclose(file);
    bool is_usable = text && left->files-- > 0 && left->bytes > 0;
    if (text && !is_usable) {
        complain(
            "an argument leads to more than 1000 response files or 256 MiB, as in a loop; the last is",
            path);
    }
    struct words inner = {0};
    words_add_text(&inner, is_usable ? text : "");
    free(text);
    for (size_t i = 0; is_usable && i < inner.count; i++) {
        is_usable = add_nested(words, inner.items[i], left);
    }
    words_free(&inner);
    return is_usable;
}

bool words_add_argument(struct words *words, const char *argument)
{
    return add_nested(words, argument, &(struct quota){MAX_FILES, MAX_BYTES});
}
