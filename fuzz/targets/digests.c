/* Hashing many messages at once gives what libmd gives for each, or BLAKE3 of each alone. The input
 * is messages, each after its length. */
#include "codecs/base/reader.h"
#include "codecs/digest/blake3.h"
#include "fuzz/target.h"

static void compare(batch_digest *batch, uint64_t (*single)(struct bytes),
                    const struct bytes *messages, size_t count)
{
    uint64_t hashes[DIGEST_BATCH];
    batch(messages, count, hashes);
    for (size_t i = 0; i < count; i++) {
        require(number_fault("the hash of a message alone", hashes[i], single(messages[i])));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *copies[DIGEST_BATCH]; /* so that a read past a message is a read past an allocation */
    struct bytes messages[DIGEST_BATCH] = {0};
    size_t count = 0;
    for (struct reader rest = reader_over((struct bytes){data, size}, 0);
         rest.left > 0 && count < DIGEST_BATCH; count++) {
        const uint64_t length = read_uleb128(&rest);
        const struct reader message = read_span(&rest, length < rest.left ? length : rest.left);
        copies[count] = message.left > 0 ? malloc(message.left) : NULL;
        if (copies[count]) {
            memcpy(copies[count], message.next, message.left);
            messages[count] = (struct bytes){copies[count], message.left};
        }
    }
    compare(md5_batch, name_hash, messages, count);
    compare(md5_batch_without_avx512, name_hash, messages, count);
    compare(md5_batch_portably, name_hash, messages, count);
    compare(blake3_batch, blake3_hash, messages, count);
    compare(blake3_batch_portably, blake3_hash, messages, count);
    for (size_t i = 0; i < count; i++) {
        free(copies[i]);
    }
    return 0;
}
