#include "codecs/base/reader.h"

int64_t read_sleb128(struct reader *reader)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint8_t byte = read_u8(reader);
        /* Of the tenth byte only the sign fits, so its bits must all agree. */
        if (reader->failed || (shift == 63 && byte != 0 && byte != 0x7f)) {
            break;
        }
        value |= (uint64_t)(byte & 0x7fU) << shift;
        if (byte < 0x80) {
            const bool extends_sign = (byte & 0x40) != 0 && shift < 63;
            return (int64_t)(extends_sign ? value | UINT64_MAX << (shift + 7) : value);
        }
    }
    reader_fail(reader);
    return 0;
}

size_t read_zeros(struct reader *reader)
{
    size_t count = 0;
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
    while (end > 0 && reader.next[end - 1] == 0) {
        end--;
    }
    return reader.left - end;
}
