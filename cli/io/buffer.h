/* Private memory for the bytes of a file, which can serve one file after another. */
#ifndef CLI_IO_BUFFER_H
#define CLI_IO_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is an empty buffer. `data` can be given to free. */
struct buffer {
    char *data;
    size_t size;
    size_t capacity;
};

/* Empties the buffer, and makes room for that many bytes. False when memory ran out. */
bool buffer_prepare(struct buffer *buffer, size_t capacity);

/* Makes more room, and keeps the contents. */
bool buffer_grow(struct buffer *buffer, size_t capacity);

/* Under AddressSanitizer, makes it an error to read past the contents. */
void buffer_fence(const struct buffer *buffer);

void buffer_free(struct buffer *buffer);

#endif
