#include "codecs/core/arena.h"

#include <stdalign.h>
#include <stdlib.h>

struct arena_block {
    struct arena_block *next;
    struct arena_block *previous;
    size_t size;
    alignas(max_align_t) uint8_t data[];
};

/* Larger allocations get a block of their own, which can grow in place. Sanitizer builds give
 * one to every allocation, so that an overrun cannot hide in a neighbour. */
#ifdef PROFCHECK_SANITIZED
enum { LARGEST_SHARED = 0 };
#else
enum { LARGEST_SHARED = 1024 };
#endif
enum { SHARED_BLOCK_SIZE = 16 * 1024, FIRST_CAPACITY = 8 };

static bool has_own_block(size_t size)
{
    return size > LARGEST_SHARED;
}

/* False, with the budget exhausted, for a size that no allocation can have. */
static bool size_of_items(struct arena *arena, uint64_t count, size_t item_size, size_t *size)
{
    if (count > PTRDIFF_MAX / 2 / item_size) {
        budget_allocation_failed(arena->budget);
        return false;
    }
    *size = (size_t)count * item_size;
    return true;
}

static void link_block(struct arena *arena, struct arena_block *block)
{
    if (block->next) {
        block->next->previous = block;
    }
    if (block->previous) {
        block->previous->next = block;
    } else {
        arena->blocks = block;
    }
}

static uint8_t *new_block(struct arena *arena, size_t size)
{
    if (!budget_spend(arena->budget, RESOURCE_MEMORY, size)) {
        return NULL;
    }
    struct arena_block *block = calloc(1, sizeof *block + size);
    if (!block) {
        budget_refund(arena->budget, RESOURCE_MEMORY, size);
        budget_allocation_failed(arena->budget);
        return NULL;
    }
    block->size = size;
    block->next = arena->blocks;
    link_block(arena, block);
    return block->data;
}

static uint8_t *grow_block(struct arena *arena, uint8_t *data, size_t size)
{
    struct arena_block *block = (void *)(data - offsetof(struct arena_block, data));
    const size_t growth = size - block->size;
    if (!budget_spend(arena->budget, RESOURCE_MEMORY, growth)) {
        return NULL;
    }
    struct arena_block *grown = realloc(block, sizeof *block + size);
    if (!grown) {
        budget_refund(arena->budget, RESOURCE_MEMORY, growth);
        budget_allocation_failed(arena->budget);
        return NULL;
    }
    grown->size = size;
    link_block(arena, grown);
    return grown->data;
}

static void *share_block(struct arena *arena, size_t size)
{
    size += (alignof(max_align_t) - size % alignof(max_align_t)) % alignof(max_align_t);
    if (size > arena->free_size) {
        uint8_t *space = new_block(arena, SHARED_BLOCK_SIZE);
        if (!space) {
            return NULL;
        }
        arena->free_space = space;
        arena->free_size = SHARED_BLOCK_SIZE;
    }
    void *items = arena->free_space;
    arena->free_space += size;
    arena->free_size -= size;
    return items;
}

void *arena_alloc(struct arena *arena, uint64_t count, size_t item_size)
{
    size_t size = 0;
    if (!size_of_items(arena, count, item_size, &size)) {
        return NULL;
    }
    if (size == 0) {
        size = 1;
    }
    return has_own_block(size) ? new_block(arena, size) : share_block(arena, size);
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t item_size)
{
    void *copy = arena_alloc(arena, count, item_size);
    if (copy && count > 0) {
        memcpy(copy, items, count * item_size);
    }
    return copy;
}

void *arena_grow(struct arena *arena, void *items, size_t *capacity, uint64_t needed,
                 size_t item_size)
{
    const size_t old_size = *capacity * item_size;
    uint64_t count = *capacity > 0 ? 2 * (uint64_t)*capacity : FIRST_CAPACITY;
    if (count < needed) {
        count = needed;
    }
    size_t size = 0;
    if (!size_of_items(arena, count, item_size, &size)) {
        return items;
    }

    void *grown = NULL;
    if (items && has_own_block(old_size)) {
        grown = grow_block(arena, items, size);
    } else {
        grown = arena_alloc(arena, count, item_size);
        if (grown && items) {
            memcpy(grown, items, old_size);
        }
    }
    if (!grown) {
        return items;
    }
    *capacity = (size_t)count;
    return grown;
}

void arena_clear(struct arena *arena)
{
    struct arena_block *block = arena->blocks;
    while (block) {
        struct arena_block *next = block->next;
        budget_refund(arena->budget, RESOURCE_MEMORY, block->size);
        free(block);
        block = next;
    }
    *arena = arena_on(arena->budget);
}

void sort_items(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *))
{
    if (count > 1) {
        qsort(items, count, item_size, compare);
    }
}

int compare_numbers(const void *left, const void *right)
{
    return compare_u64(*(const uint64_t *)left, *(const uint64_t *)right);
}
