#include "codecs/core/digest.h"

#include "codecs/core/reader.h"

#include <md5.h>

uint64_t name_hash(struct bytes name)
{
    MD5_CTX state;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&state);
    if (name.size > 0) {
        MD5Update(&state, name.data, name.size);
    }
    MD5Final(digest, &state);

    struct reader reader = reader_over((struct bytes){digest, sizeof digest}, 0);
    return read_u64(&reader);
}
