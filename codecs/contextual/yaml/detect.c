#include "codecs/contextual/yaml/file.h"
#include "codecs/fields/text.h"

/* Passes white space, comments and the given punctuation. */
static void skip_filling(struct reader *text, struct bytes punctuation)
{
    while (is_space(peek_u8(text)) || peek_u8(text) == '#' ||
           bytes_contain(punctuation, peek_u8(text))) {
        if (read_u8(text) == '#') {
            read_rest_of_line(text);
        }
    }
}

static bool is_empty_document(struct reader text)
{
    const bool is_list = read_if(&text, '[');
    if (!is_list && !read_if(&text, '{')) {
        return false;
    }
    skip_filling(&text, BYTES(""));
    const bool closes = read_if(&text, is_list ? ']' : '}');
    skip_filling(&text, BYTES(""));
    return closes && text.left == 0;
}

/* As in `Guid::parse` or `-[Guid:with:]`, or the count after a name. */
static bool continues_name(uint8_t byte)
{
    const uint8_t lower = byte | 0x20;
    return byte == ':' || byte == '_' || is_digit(byte) || (lower >= 'a' && lower <= 'z');
}

/* The other text formats can start with such a word too, in the name of a function. There the name
 * or a number goes on right after the colon, or a number follows a name that is alone on its line.
 */
static bool starts_with_key(struct reader text, const char *key, bool is_in_list)
{
    if (!read_literal(&text, bytes_of_string(key))) {
        return false;
    }
    const bool is_quoted = read_if(&text, '"') || read_if(&text, '\'');
    skip_filling(&text, BYTES(""));
    if (!read_if(&text, ':')) {
        return false;
    }
    if (!is_quoted && continues_name(peek_u8(&text))) {
        return false;
    }
    skip_filling(&text, BYTES(""));
    return is_quoted || is_in_list || !is_digit(peek_u8(&text));
}

enum likeness contextual_yaml_detect(struct bytes file)
{
    static const char *const keys[] = {"Contexts", "FlatProfiles", "Guid", "Counters", "Callsites"};
    struct reader text = reader_over(file, 0);
    skip_filling(&text, BYTES(""));
    if (is_empty_document(text)) {
        return LIKE;
    }
    const bool is_in_list = peek_u8(&text) == '-' || peek_u8(&text) == '[';
    skip_filling(&text, BYTES("-[{\"'"));
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (starts_with_key(text, keys[i], is_in_list)) {
            return LIKE;
        }
    }
    return UNLIKE;
}
