#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for madvise */
#include "codecs/base/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

struct arena_block {
    struct arena_block *next;
    struct arena_block *previous;
    size_t size;
    size_t gap; /* between what malloc gave and this */
    alignas(max_align_t) uint8_t data[];
};

/* Larger allocations get a block of their own, which can grow in place. Sanitizer builds give
 * one to every allocation, so that an overrun cannot hide in a neighbour. */
#ifdef PROFCHECK_SANITIZED
enum { LARGEST_SHARED = 0 };
#else
enum { LARGEST_SHARED = 16 << 10 };
#endif
enum { FIRST_SHARED_BLOCK = 16 << 10, LARGEST_SHARED_BLOCK = 16 << 20, FIRST_CAPACITY = 8 };

/* Faults on small pages cost more than most of what is then done with them. */
enum { HUGE_PAGE = 2 << 20, PAGE = 4096 };

static void ask_for_huge_pages(uint8_t *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE) {
        /* From its first page, so that the mapping stays whole and realloc can move it. */
        const size_t before = (uintptr_t)memory % PAGE;
        madvise(memory - before, before + size, MADV_HUGEPAGE);
    }
#else
    (void)memory;
    (void)size;
#endif
}

/* malloc has written to the first page, which is so a small one. A large block starts at the next
 * huge page; the gap is never touched. */
static struct arena_block *allocate_block(size_t size, bool zeroed)
{
    const bool has_gap = LARGEST_SHARED > 0 && size >= 2 * (size_t)HUGE_PAGE;
    const size_t whole = sizeof(struct arena_block) + size + (has_gap ? HUGE_PAGE : 0);
    uint8_t *memory = zeroed ? calloc(1, whole) : malloc(whole);
    if (!memory) {
        return NULL;
    }
    ask_for_huge_pages(memory, whole);
    const size_t gap =
        has_gap ? HUGE_PAGE - ((uintptr_t)memory + sizeof(struct arena_block)) % HUGE_PAGE : 0;
    struct arena_block *block = (void *)(memory + gap);
    block->gap = gap;
    return block;
}

static void *memory_of(struct arena_block *block)
{
    return (uint8_t *)block - block->gap;
}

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
    keep_larger(&arena->budget->peak_memory, arena->budget->spent[RESOURCE_MEMORY]);
    if (block->next) {
        block->next->previous = block;
    }
    if (block->previous) {
        block->previous->next = block;
    } else {
        arena->blocks = block;
    }
}

static uint8_t *new_block(struct arena *arena, size_t size, bool zeroed)
{
    if (!budget_spend(arena->budget, RESOURCE_MEMORY, size)) {
        return NULL;
    }
    struct arena_block *block = allocate_block(size, zeroed);
    if (!block) {
        budget_refund(arena->budget, RESOURCE_MEMORY, size);
        budget_allocation_failed(arena->budget);
        return NULL;
    }

    block->size = size;
    block->next = arena->blocks;
    block->previous = NULL;
    link_block(arena, block);
    return block->data;
}

static struct arena_block *block_of(void *data)
{
    return (void *)((uint8_t *)data - offsetof(struct arena_block, data));
}

static uint8_t *grow_block(struct arena *arena, uint8_t *data, size_t size)
{
    struct arena_block *block = block_of(data);
    const size_t growth = size - block->size;
    if (!budget_spend(arena->budget, RESOURCE_MEMORY, growth)) {
        return NULL;
    }
    const size_t gap = block->gap;
    uint8_t *memory = realloc(memory_of(block), gap + sizeof *block + size);
    if (!memory) {
        budget_refund(arena->budget, RESOURCE_MEMORY, growth);
        budget_allocation_failed(arena->budget);
        return NULL;
    }
    ask_for_huge_pages(memory, gap + sizeof *block + size);
    struct arena_block *grown = (void *)(memory + gap);
    grown->size = size;
    link_block(arena, grown);
    return grown->data;
}

/* They double, but never take much of what the budget has left. */
static size_t next_shared_size(const struct arena *arena)
{
    const struct budget *budget = arena->budget;
    const uint64_t room = budget->limit[RESOURCE_MEMORY] - budget->spent[RESOURCE_MEMORY];
    size_t size = FIRST_SHARED_BLOCK;
    while ((size <= arena->shared_size || size < arena->unshared_size) &&
           size < LARGEST_SHARED_BLOCK && size < room / 16) {
        size *= 2;
    }
    return size;
}

/* Not zeroed: most arenas use a small part of their last block. */
static void *share_block(struct arena *arena, size_t size)
{
    size += (alignof(max_align_t) - size % alignof(max_align_t)) % alignof(max_align_t);
    if (size > arena->free_size) {
        const size_t block_size = next_shared_size(arena);
        uint8_t *space = new_block(arena, block_size, false);
        if (!space) {
            return NULL;
        }
        arena->free_space = space;
        arena->free_size = arena->shared_size = block_size;
    }
    void *items = arena->free_space;
    arena->free_space += size;
    arena->free_size -= size;
    return items;
}

static inline void *allocate(struct arena *arena, uint64_t count, size_t item_size, bool zeroed)
{
    size_t size = 0;
    if (!size_of_items(arena, count, item_size, &size)) {
        return NULL;
    }
    if (size == 0) {
        size = 1;
    }
    if (has_own_block(size)) {
        return new_block(arena, size, zeroed);
    }
    void *items = share_block(arena, size);
    return items && zeroed ? memset(items, 0, size) : items;
}

void *arena_alloc(struct arena *arena, uint64_t count, size_t item_size)
{
    return allocate(arena, count, item_size, true);
}

void *arena_alloc_unset(struct arena *arena, uint64_t size)
{
    size_t checked = 0;
    if (!size_of_items(arena, size, 1, &checked)) {
        return NULL;
    }
    /* Many middling ones are better off in the huge pages of a shared block. */
    const bool is_shared =
        LARGEST_SHARED > 0 && checked > 0 && checked <= next_shared_size(arena) / 8;
    arena->unshared_size += is_shared ? 0 : checked;
    return is_shared ? share_block(arena, checked) : new_block(arena, checked, false);
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t item_size)
{
    void *copy = allocate(arena, count, item_size, false);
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
        grown = allocate(arena, count, item_size, false);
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

void arena_release(struct arena *arena, void *items, size_t size)
{
    if (!has_own_block(size)) {
        return;
    }
    struct arena_block *block = block_of(items);
    if (block->next) {
        block->next->previous = block->previous;
    }
    *(block->previous ? &block->previous->next : &arena->blocks) = block->next;
    budget_refund(arena->budget, RESOURCE_MEMORY, block->size);
    free(memory_of(block));
}

void arena_clear(struct arena *arena)
{
    struct arena_block *block = arena->blocks;
    while (block) {
        struct arena_block *next = block->next;
        budget_refund(arena->budget, RESOURCE_MEMORY, block->size);
        free(memory_of(block));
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

void arena_take_over(struct arena *arena, struct arena *other)
{
    while (other->blocks) {
        struct arena_block *block = other->blocks;
        other->blocks = block->next;
        budget_refund(other->budget, RESOURCE_MEMORY, block->size);
        arena->budget->spent[RESOURCE_MEMORY] += block->size;
        block->previous = NULL;
        block->next = arena->blocks;
        link_block(arena, block);
    }
    *other = arena_on(other->budget);
}
