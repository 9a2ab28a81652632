/* The grammar of one line. Names are not quoted and may hold spaces and colons, so the numbers
 * around a name are what delimit it. */
#include "codecs/fields/text.h"
#include "codecs/sample/spelling.h"
#include "codecs/sample/text/text.h"

/* Advances past a number that a space or the end of the line follows. */
static inline bool read_whole_number(struct reader *text, uint64_t *value)
{
    struct reader rest = *text;
    if (!read_decimal(&rest, value) || (rest.left > 0 && peek_u8(&rest) != ' ')) {
        return false;
    }
    reader_assign(text, rest);
    return true;
}

/* Takes ":NUMBER" off the end. */
static inline bool read_last_number(struct reader *text, uint64_t *value)
{
    struct reader digits;
    return split_at_last(*text, ':', text, &digits) && parse_number(digits, DECIMAL, value);
}

static struct sample_name name_of(struct reader text)
{
    return (struct sample_name){NO_INDEX, reader_bytes(text)};
}

static const char *parse_head(struct reader text, struct sample_item *item)
{
    item->kind = SAMPLE_FUNCTION;
    if (!read_last_number(&text, &item->head) || !read_last_number(&text, &item->value)) {
        return "NAME:TOTAL:HEAD, or a line that starts with a space";
    }
    item->name = name_of(text);
    return NULL;
}

static const char *parse_metadata(struct reader text, struct sample_text_line *line)
{
    struct sample_item *item = &line->item;
    if (read_literal(&text, BYTES(TEXT_CHECKSUM))) {
        item->kind = SAMPLE_CHECKSUM;
        return parse_number(trim_spaces(text), DECIMAL, &item->value) ? NULL
                                                                      : "a checksum of 64 bits";
    }
    if (read_literal(&text, BYTES(TEXT_ATTRIBUTES))) {
        item->kind = SAMPLE_ATTRIBUTES;
        const bool parsed = parse_number(trim_spaces(text), DECIMAL, &item->value);
        return parsed && item->value <= UINT32_MAX ? NULL : "attributes of 32 bits";
    }
    item->kind = SAMPLE_FLAT;
    return line->indent == 1 && bytes_equal(reader_bytes(text), BYTES(TEXT_FLAT)) ? NULL
                                                                                  : TEXT_CHECKSUM
               ", " TEXT_ATTRIBUTES " or, under a function, " TEXT_FLAT;
}

/* What follows "LINE: ". */
static const char *parse_sample(struct reader text, struct sample_text_line *line)
{
    struct sample_item *item = &line->item;
    if (peek_u8(&text) == ' ') {
        return "only one space after the colon";
    }
    if (read_whole_number(&text, &item->value)) {
        item->kind = SAMPLE_LINE;
        line->targets = text;
        return NULL;
    }
    if (read_literal(&text, BYTES(TEXT_VTABLES))) {
        item->kind = SAMPLE_VTABLE_SITE;
        read_spaces(&text);
        line->targets = text;
        return NULL;
    }

    /* LLVM takes any digit for the start of a count, but writes a hashed name in digits. */
    const bool starts_as_count = is_digit(peek_u8(&text));
    uint64_t hash = 0;
    if (!read_last_number(&text, &item->value) ||
        (starts_as_count && !parse_number(text, DECIMAL, &hash))) {
        return starts_as_count ? "a count of 64 bits" : "a count, or an inlinee's NAME:TOTAL";
    }
    item->kind = SAMPLE_INLINEE;
    item->name = name_of(text);
    return NULL;
}

const char *parse_sample_line(struct bytes bytes, uint64_t offset, struct sample_text_line *line)
{
    struct reader text = reader_over(bytes, offset);
    line->item = (struct sample_item){.offset = offset};
    line->targets.left = 0;
    line->indent = read_spaces(&text);
    if (line->indent == 0) {
        return parse_head(text, &line->item);
    }
    if (peek_u8(&text) == '!') {
        return parse_metadata(text, line);
    }
    if (!read_sample_location(&text, &line->item.location) || !read_if(&text, ':')) {
        return "LINE: or LINE.DISCRIMINATOR: after the indentation";
    }
    return read_if(&text, ' ') ? parse_sample(text, line) : "a space after the colon";
}

const char *parse_sample_call(struct reader *targets, struct sample_item *call)
{
    read_spaces(targets);
    struct reader start = *targets;
    call->offset = start.offset;
    for (bool has_colon = peek_u8(&start) != ':'; has_colon;) {
        const uint64_t name_end = reader_end(read_until(targets, ':', &has_colon));
        if (has_colon && read_whole_number(targets, &call->value)) {
            call->name = name_of(read_span(&start, name_end - start.offset));
            return NULL;
        }
    }
    return "each call target as NAME:COUNT";
}

const char *parse_sample_vtable(struct reader *targets, struct sample_item *vtable)
{
    bool has_colon = false;
    vtable->offset = targets->offset;
    vtable->name = name_of(read_until(targets, ':', &has_colon));
    if (!has_colon || !read_whole_number(targets, &vtable->value)) {
        return "each vtable as NAME:COUNT, with no colon in the name";
    }
    read_spaces(targets);
    return NULL;
}
