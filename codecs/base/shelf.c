#include "codecs/base/shelf.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { PLACES = 1024, PLACES_PER_HINT = 8 };

struct entry {
    size_t hint;
    const void *value;
    struct budget budget;
    struct arena arena;
};

struct shelf {
    atomic_size_t room; /* in bytes */
    atomic_size_t last_hints[PLACES];
    _Atomic(struct entry *) places[PLACES];
};

struct shelf *shelf_new(uint64_t max_bytes)
{
    struct shelf *shelf = calloc(1, sizeof *shelf);
    if (shelf) {
        atomic_init(&shelf->room, max_bytes < SIZE_MAX ? (size_t)max_bytes : SIZE_MAX);
    }
    return shelf;
}

static void free_entry(struct entry *entry)
{
    if (entry) {
        arena_clear(&entry->arena);
        free(entry);
    }
}

void shelf_free(struct shelf *shelf)
{
    for (size_t i = 0; shelf && i < PLACES; i++) {
        free_entry(atomic_load(&shelf->places[i]));
    }
    free(shelf);
}

static _Atomic(struct entry *) *next_place(const struct shelf_search *search)
{
    return &search->shelf->places[(search->hint + search->places_tried) % PLACES];
}

const void *shelf_next(struct shelf_search *search)
{
    while (search->places_tried < PLACES_PER_HINT) {
        const struct entry *entry = atomic_load(next_place(search));
        if (!entry) {
            break;
        }
        search->places_tried++;
        if (entry->hint == search->hint) {
            return entry->value;
        }
    }
    return NULL;
}

/* A thread takes all the room while it makes an entry, so no two make the same one, and together
 * they never hold more than the bound. */
void shelf_offer(const struct shelf_search *search, entry_maker *make, const void *source)
{
    struct shelf *shelf = search->shelf;
    if (search->places_tried == PLACES_PER_HINT ||
        atomic_exchange(&shelf->last_hints[search->hint % PLACES], search->hint) != search->hint) {
        return;
    }
    size_t room = atomic_exchange(&shelf->room, 0);
    struct entry *entry =
        room > sizeof *entry && !atomic_load(next_place(search)) ? malloc(sizeof *entry) : NULL;
    if (entry) {
        *entry = (struct entry){.hint = search->hint, .budget = budget_unlimited()};
        entry->budget.limit[RESOURCE_MEMORY] = room - sizeof *entry;
        entry->arena = arena_on(&entry->budget);
        entry->value = make(&entry->arena, source);
    }
    if (entry && entry->value && !entry->budget.exhausted) {
        room = (size_t)budget_left(&entry->budget, RESOURCE_MEMORY);
        atomic_store(next_place(search), entry);
    } else {
        free_entry(entry);
    }
    atomic_fetch_add(&shelf->room, room);
}
