#include "fuzz/mutator/mutator.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    struct mutant mutant = {data, size, capacity, seed};
    if (size <= capacity && continue_with_field(&mutant)) {
        return mutant.size;
    }
    if (size > capacity || !one_in(&mutant, 4) || !mutate(&mutant)) {
        mutant.size = LLVMFuzzerMutate(data, size, capacity);
        mend_checksums(&mutant);
    }
    return mutant.size;
}
