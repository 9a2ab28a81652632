/* For a target whose input is a run of choices. Small edits seldom change several choices together,
 * so every other mutation draws all of them afresh, from some place on. */
#include "codecs/base/key_map.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    enum { MOST_DRAWN = 512 };
    const uint64_t choice = scatter_widely(seed, 0);
    if (choice % 2 == 0) {
        return LLVMFuzzerMutate(data, size, room);
    }
    size_t end = choice % 4 == 1 ? 0 : (size_t)(choice / 4 % (size + 1));
    for (uint64_t left = 1 + (choice >> 32) % MOST_DRAWN; left > 0 && end < room; left--) {
        data[end++] = (uint8_t)scatter_widely(choice + left, 0);
    }
    return end;
}
