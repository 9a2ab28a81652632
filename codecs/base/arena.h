/* Memory that is charged to a budget and freed all at once, so that no error path frees anything.
 * A failed allocation returns NULL and exhausts the budget. */
#ifndef CODECS_BASE_ARENA_H
#define CODECS_BASE_ARENA_H

#include "codecs/base/budget.h"
#include "codecs/base/bytes.h"

#ifdef PROFCHECK_SANITIZED
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

struct arena {
    struct budget *budget;
    struct arena_block *blocks;
    uint8_t *free_space;
    size_t free_size;
    size_t shared_size;   /* of the block that has the free space */
    size_t unshared_size; /* of all that arena_alloc_unset has given a block of its own */
};

static inline struct arena arena_on(struct budget *budget)
{
    return (struct arena){.budget = budget};
}

/* `count` zeroed items. Not NULL for a count of 0. */
MUST_USE void *arena_alloc(struct arena *arena, uint64_t count, size_t item_size);

/* Room for `size` bytes that the caller is about to fill, and so not zeroed. It cannot grow. */
MUST_USE void *arena_alloc_unset(struct arena *arena, uint64_t size);

/* A copy of `count` items. */
MUST_USE void *arena_copy(struct arena *arena, const void *items, size_t count, size_t item_size);

/* Gives back, if it can, what one call of arena_alloc gave for `size` bytes. */
void arena_release(struct arena *arena, void *items, size_t size);

/* Frees everything; the arena can be used again. */
void arena_clear(struct arena *arena);

/* Moves all that `other` holds into an arena whose budget is the same, or unlimited. */
void arena_take_over(struct arena *arena, struct arena *other);

/* Returns `items`, perhaps moved, with room for at least `needed` of them. The new room is not
 * zeroed. On failure the items and their capacity stay as they were. */
MUST_USE void *arena_grow(struct arena *arena, void *items, size_t *capacity, uint64_t needed,
                          size_t item_size);

/* A growing array in an arena. All zeros is an empty list. */
#define LIST(type)       \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Under AddressSanitizer, forbids any use of the items from `count` to before `end`. That is how
 * the spare capacity of a list is kept. */
static inline void poison_spare(const void *items, size_t count, size_t end, size_t item_size)
{
    if (count < end) {
        ASAN_POISON_MEMORY_REGION((const uint8_t *)items + count * item_size,
                                  (end - count) * item_size);
    }
}

/* Allows the use of `more` items after `count`, which fit the capacity. It poisons the next one,
 * which is still open if the list was cut. */
static inline void open_spare(const void *items, size_t count, size_t more, size_t capacity,
                              size_t item_size)
{
    const size_t end = count + more;
    if (more > 0) {
        ASAN_UNPOISON_MEMORY_REGION((const uint8_t *)items + count * item_size, more * item_size);
    }
    poison_spare(items, end, end < capacity ? end + 1 : end, item_size);
}

/* For code that fills spare capacity without LIST_PUSH. */
#define LIST_OPEN(list, more)                                                        \
    open_spare((const void *)(list)->items, (list)->count, (more), (list)->capacity, \
               sizeof *(list)->items)

#define LIST_GROW(arena, list, more)                                                      \
    ((list)->items = arena_grow((arena), (list)->items, &(list)->capacity,                \
                                (list)->count + (uint64_t)(more), sizeof *(list)->items), \
     poison_spare((const void *)(list)->items, (list)->count, (list)->capacity,           \
                  sizeof *(list)->items))

/* Appends a value, which may move the items. False when memory ran out. */
#define LIST_PUSH(arena, list, ...)                                                            \
    ((list)->count < (list)->capacity ||                                                       \
             (LIST_GROW(arena, list, 1), (list)->count < (list)->capacity)                     \
         ? (LIST_OPEN(list, 1), (list)->items[(list)->count] = (__VA_ARGS__), (list)->count++, \
            true)                                                                              \
         : false)

/* Makes room for `more` items at once, to save growing step by step. Failure shows in the budget.
 */
#define LIST_RESERVE(arena, list, more) \
    ((more) <= (list)->capacity - (list)->count ? (void)0 : LIST_GROW(arena, list, more))

/* qsort, also for an empty list whose items are NULL. */
void sort_items(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *));

/* For sorting uint64_t. */
int compare_numbers(const void *left, const void *right);

#define LIST_SORT(list, compare) \
    sort_items((list)->items, (list)->count, sizeof *(list)->items, (compare))

#endif
