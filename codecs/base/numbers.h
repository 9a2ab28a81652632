/* An array of decoded numbers in a model. */
#ifndef CODECS_BASE_NUMBERS_H
#define CODECS_BASE_NUMBERS_H

#include "codecs/base/reader.h"
#include "codecs/base/writer.h"

struct numbers {
    uint64_t *items;
    size_t count;
};

/* Reads all of `from` as numbers of `width` bytes. False when memory ran out. */
MUST_USE bool load_numbers(struct arena *arena, struct reader from, size_t width,
                           struct numbers *numbers);

/* The same for 8 bytes each, but they stay where they are if the machine can use them there. So
 * they must not be changed. They are charged to the budget either way, since ranges may overlap. */
MUST_USE bool borrow_numbers(struct arena *arena, struct reader from, struct numbers *numbers);

/* As 8 bytes each. */
void write_numbers(struct writer *writer, struct numbers numbers);

#endif
