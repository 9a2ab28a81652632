/* Sorting to find repeats, and to give a dump its fixed order. */
#ifndef CODECS_BASE_SORTING_H
#define CODECS_BASE_SORTING_H

#include "codecs/base/arena.h"

/* LLVM's hash maps mark free and deleted slots with the two largest keys. */
static inline bool is_reserved_key(uint64_t key)
{
    return key >= UINT64_MAX - 1;
}

/* `place` is an offset in the file, or an index. */
struct placed_number {
    uint64_t value;
    uint64_t place;
};

struct placed_bytes {
    struct bytes value;
    uint64_t place;
};

/* Orders by value, then by place. */
int compare_placed_numbers(const void *left, const void *right);
int compare_placed_bytes(const void *left, const void *right);

/* Both sort, and return a later occurrence of a value that repeats, or NULL. */
const struct placed_number *find_repeated_number(struct placed_number *numbers, size_t count);
const struct placed_bytes *find_repeated_bytes(struct placed_bytes *strings, size_t count);

/* Both sort and drop repeats, and return how many are left. */
size_t distinct_numbers(uint64_t *numbers, size_t count);
size_t distinct_strings(struct bytes *strings, size_t count);

/* Where a string is among distinct ones, or NO_INDEX. */
size_t find_string(const struct bytes *sorted, size_t count, struct bytes string);

#endif
