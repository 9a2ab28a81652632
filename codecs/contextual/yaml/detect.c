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

/* The other text formats can start with such a word too, as the name of a function. There a number
 * follows the colon directly, or after a name that is alone on its line. */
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
    const bool is_spaced = is_space(peek_u8(&text));
    skip_filling(&text, BYTES(""));
    return is_quoted || !is_digit(peek_u8(&text)) || (is_in_list && is_spaced);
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
