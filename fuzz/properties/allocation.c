#include "fuzz/properties/allocation.h"

#include <stddef.h>

/* An engine may have threads of its own. */
static _Thread_local uint64_t made;
static _Thread_local uint64_t failing = NO_ALLOCATION;

void fail_allocation(uint64_t number)
{
    made = 0;
    failing = number;
}

uint64_t count_allocations(void)
{
    failing = NO_ALLOCATION;
    return made;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size)
{
    return made++ == failing ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return made++ == failing ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return made++ == failing ? NULL : __real_realloc(memory, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */
