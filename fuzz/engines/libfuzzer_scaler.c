/* For a target that is about size alone. */
#include "fuzz/mutator/mutator.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    enum { MOST_DOUBLINGS = 16 };
    struct mutant mutant = {data, size, capacity, seed};
    return size <= capacity && scale_up(&mutant, MOST_DOUBLINGS) ? mutant.size : 0;
}
