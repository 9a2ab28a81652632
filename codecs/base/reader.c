#include "codecs/base/reader.h"

/* The low 64 bits of a number of either kind. `last` is its last byte, and `size` its length. */
struct leb128 {
    uint64_t bits;
    uint8_t last;
    unsigned size;
};

/* The size is 0 if the number is cut off or too long. */
static struct leb128 peek_leb128(const struct reader *reader)
{
    uint64_t bits = 0;
    /*@ loop invariant i <= reader->left && i <= LONGEST_LEB128 && all_continue(reader->next, i);
        loop assigns i, bits;
        loop variant LONGEST_LEB128 - i; */
    for (unsigned i = 0; i < reader->left && i < LONGEST_LEB128; i++) {
        const uint8_t byte = peek_at(reader, i);
        bits |= (uint64_t)(byte & 0x7fU) << 7 * i;
        if (byte < 0x80) {
            return (struct leb128){bits, byte, i + 1};
        }
    }
    return (struct leb128){0};
}

uint64_t read_long_uleb128(struct reader *reader)
{
    const struct leb128 number = peek_leb128(reader);
    if (number.size == 0 || (number.size == LONGEST_LEB128 && number.last > 1)) {
        reader_fail(reader);
        return 0;
    }
    observe_field(reader->next, 0, number.size, FORM_ULEB128);
    read_span(reader, number.size);
    return number.bits;
}

int64_t read_sleb128(struct reader *reader)
{
    const struct leb128 number = peek_leb128(reader);
    /* Of the tenth byte only the sign fits, so its bits must all agree. */
    const bool is_longest = number.size == LONGEST_LEB128;
    if (number.size == 0 || (is_longest && number.last != 0 && number.last != 0x7f)) {
        reader_fail(reader);
        return 0;
    }
    observe_field(reader->next, 0, number.size, FORM_SLEB128);
    read_span(reader, number.size);
    const bool extends_sign = (number.last & 0x40) != 0 && !is_longest;
    return (int64_t)(extends_sign ? number.bits | UINT64_MAX << 7 * number.size : number.bits);
}

size_t read_zeros(struct reader *reader)
{
    size_t count = 0;
    /*@ loop invariant count <= reader->left && all_are(reader->next, 0, count, 0);
        loop assigns count;
        loop variant reader->left - count; */
    while (count < reader->left && reader->next[count] == 0) {
        count++;
    }
    read_span(reader, count);
    return count;
}

bool reader_is_zeros(struct reader reader)
{
    read_zeros(&reader);
    return reader.left == 0;
}

size_t reader_trailing_zeros(struct reader reader)
{
    size_t end = reader.left;
    /*@ loop invariant end <= reader.left && all_are(reader.next, end, reader.left, 0);
        loop assigns end;
        loop variant end; */
    while (end > 0 && reader.next[end - 1] == 0) {
        end--;
    }
    return reader.left - end;
}
