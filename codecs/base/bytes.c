#include "codecs/base/bytes.h"

#include "codecs/base/reader.h"

bool bytes_equal_where(struct bytes a, struct bytes b, const uint64_t *masks, size_t words)
{
    const size_t stride = 8 * words;
    if (a.size != b.size || a.size % stride != 0) {
        return false;
    }
    uint64_t differences = 0;
    for (size_t at = 0; at < a.size && differences == 0; at += stride) {
        for (size_t i = 0; i < words; i++) {
            differences |=
                (little_endian_u64(a.data + at + 8 * i) ^ little_endian_u64(b.data + at + 8 * i)) &
                masks[i];
        }
    }
    return differences == 0;
}
