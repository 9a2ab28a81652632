#include "cli/io/buffer.h"

#include <stdlib.h>
#include <sys/mman.h>

#ifdef PROFCHECK_SANITIZED
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

enum { SMALL_STEP = 64 << 10, HUGE_PAGE = 2 << 20 };

static size_t round_up(size_t size, size_t step)
{
    return (size + step - 1) / step * step;
}

/* With small pages, faults cost several times what the reading does. */
static void *allocate_huge_pages(size_t size)
{
    void *pages = aligned_alloc(HUGE_PAGE, size);
#ifdef MADV_HUGEPAGE
    if (pages) {
        madvise(pages, size, MADV_HUGEPAGE);
    }
#endif
    return pages;
}

bool buffer_prepare(struct buffer *buffer, size_t capacity)
{
    if (capacity > buffer->capacity) {
        buffer_free(buffer);
        const bool is_large = capacity >= HUGE_PAGE;
        capacity = round_up(capacity, is_large ? HUGE_PAGE : SMALL_STEP);
        buffer->data = is_large ? allocate_huge_pages(capacity) : malloc(capacity);
        buffer->capacity = buffer->data ? capacity : 0;
    }
    ASAN_UNPOISON_MEMORY_REGION(buffer->data, buffer->capacity);
    buffer->size = 0;
    return buffer->data != NULL;
}

bool buffer_grow(struct buffer *buffer, size_t capacity)
{
    char *grown = realloc(buffer->data, capacity);
    if (grown) {
        buffer->data = grown;
        buffer->capacity = capacity;
    }
    return grown != NULL;
}

void buffer_fence(const struct buffer *buffer)
{
    ASAN_POISON_MEMORY_REGION(buffer->data + buffer->size, buffer->capacity - buffer->size);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
