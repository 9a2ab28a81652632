#include "codecs/digest/name_hash.h"

#include "codecs/base/reader.h"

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

void hash_names(struct hashed_name *names, size_t count)
{
    for (size_t first = 0; first < count; first += DIGEST_BATCH) {
        const size_t size = count - first < DIGEST_BATCH ? count - first : DIGEST_BATCH;
        struct bytes messages[DIGEST_BATCH];
        uint64_t hashes[DIGEST_BATCH];
        for (size_t i = 0; i < size; i++) {
            messages[i] = names[first + i].name;
        }
        md5_batch(messages, size, hashes);
        for (size_t i = 0; i < size; i++) {
            names[first + i].hash = hashes[i];
        }
    }
}
