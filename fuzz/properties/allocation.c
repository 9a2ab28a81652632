#include "fuzz/properties/allocation.h"

#include <stddef.h>

/* An engine may have threads of its own. */
static _Thread_local uint64_t made;
static _Thread_local uint64_t failing = NO_ALLOCATION;
static _Thread_local bool (*chooser)(uint64_t number);

void fail_allocation(uint64_t number)
{
    made = 0;
    failing = number;
    chooser = NULL;
}

void fail_allocations_if(bool (*fails)(uint64_t number))
{
    fail_allocation(NO_ALLOCATION);
    chooser = fails;
}

uint64_t count_allocations(void)
{
    failing = NO_ALLOCATION;
    chooser = NULL;
    return made;
}

static bool next_fails(void)
{
    const uint64_t number = made++;
    return chooser ? chooser(number) : number == failing;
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
    return next_fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return next_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return next_fails() ? NULL : __real_realloc(memory, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */
