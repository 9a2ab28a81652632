/* Hashing many names at once gives what libmd gives. The input is names, each after its length. */
#include "codecs/core/digest.h"
#include "codecs/core/reader.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { MAX_NAMES = 64 };
    uint8_t *copies[MAX_NAMES]; /* so that a read past a name is a read past an allocation */
    struct hashed_name fastest[MAX_NAMES];
    struct hashed_name portable[MAX_NAMES];
    size_t count = 0;
    for (struct reader rest = reader_over((struct bytes){data, size}, 0);
         rest.left > 0 && count < MAX_NAMES; count++) {
        const size_t length = read_u8(&rest);
        const struct reader name = read_span(&rest, length < rest.left ? length : rest.left);
        copies[count] = name.left > 0 ? malloc(name.left) : NULL;
        const struct bytes copy = {copies[count], copies[count] ? name.left : 0};
        if (copy.size > 0) {
            memcpy(copies[count], name.next, copy.size);
        }
        fastest[count] = portable[count] = (struct hashed_name){.name = copy};
    }
    hash_names(fastest, count);
    hash_names_portably(portable, count);
    for (size_t i = 0; i < count; i++) {
        const uint64_t expected = name_hash(fastest[i].name);
        require(fastest[i].hash == expected && portable[i].hash == expected ? NULL
                                                                            : "a hash differs");
        free(copies[i]);
    }
    return 0;
}
