/* A view of bytes that someone else owns. */
#ifndef CODECS_BASE_BYTES_H
#define CODECS_BASE_BYTES_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Marks a function whose failure shows only in its result. */
#define MUST_USE __attribute__((warn_unused_result))

struct bytes {
    const uint8_t *data;
    size_t size;
};

/* The bytes of a string literal, embedded zeros included. */
#define BYTES(literal) ((struct bytes){(const uint8_t *)("" literal), sizeof(literal) - 1})

static inline struct bytes bytes_of_string(const char *text)
{
    return (struct bytes){(const uint8_t *)text, strlen(text)};
}

static inline int compare_u64(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static inline void keep_larger(uint64_t *maximum, uint64_t value)
{
    *maximum = value > *maximum ? value : *maximum;
}

static inline void add_saturating(uint64_t *sum, uint64_t value)
{
    *sum = value <= UINT64_MAX - *sum ? *sum + value : UINT64_MAX;
}

/* The byte at `index`, or 0 past the end. */
static inline uint8_t byte_at(struct bytes bytes, size_t index)
{
    return index < bytes.size ? bytes.data[index] : 0;
}

/* The first `size` bytes, or all if there are fewer. */
static inline struct bytes bytes_prefix(struct bytes bytes, size_t size)
{
    return (struct bytes){bytes.data, size < bytes.size ? size : bytes.size};
}

/* Bytewise order, a prefix first. */
static inline int bytes_compare(struct bytes a, struct bytes b)
{
    const size_t shared = a.size < b.size ? a.size : b.size;
    const int order = shared > 0 ? memcmp(a.data, b.data, shared) : 0;
    return order != 0 ? order : compare_u64(a.size, b.size);
}

static inline bool bytes_equal(struct bytes a, struct bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool bytes_start_with(struct bytes whole, struct bytes prefix)
{
    return whole.size >= prefix.size &&
           bytes_equal((struct bytes){whole.data, prefix.size}, prefix);
}

static inline bool bytes_contain(struct bytes whole, uint8_t byte)
{
    return whole.size > 0 && memchr(whole.data, byte, whole.size) != NULL;
}

/* How many bytes bring `size` up to a multiple of 8. */
static inline uint64_t padding_to_8(uint64_t size)
{
    return (8 - size % 8) % 8;
}

#endif
