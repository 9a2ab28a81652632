/* A module for $AFL_CUSTOM_MUTATOR_LIBRARY. It runs inside afl-fuzz. */
#include "fuzz/mutator/mutator.h"

#include <stdlib.h>

enum { CAPACITY = 1 << 20 }; /* AFL++'s own limit */

void *afl_custom_init(void *afl, unsigned seed);
size_t afl_custom_fuzz(void *state, const uint8_t *data, size_t size, uint8_t **output,
                       const uint8_t *other, size_t other_size, size_t max_size);
void afl_custom_deinit(void *state);

void *afl_custom_init(void *afl, unsigned seed)
{
    (void)afl;
    struct mutant *mutant = malloc(sizeof *mutant + CAPACITY);
    if (!mutant) {
        abort();
    }
    *mutant = (struct mutant){.data = (uint8_t *)(mutant + 1), .random = seed};
    return mutant;
}

size_t afl_custom_fuzz(void *state, const uint8_t *data, size_t size, uint8_t **output,
                       const uint8_t *other, size_t other_size, size_t max_size)
{
    (void)other;
    (void)other_size;
    struct mutant *mutant = state;
    mutant->size = 0;
    mutant->capacity = max_size < CAPACITY ? max_size : CAPACITY;
    *output = mutant->data;
    const bool is_made =
        continue_with_field(mutant) ||
        (replace_bytes(mutant, 0, 0, (struct bytes){data, size}) && mutate(mutant));
    return is_made ? mutant->size : 0;
}

void afl_custom_deinit(void *state)
{
    free(state);
}
