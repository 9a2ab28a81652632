/* What stands behind a profcheck_cache: a bounded place for what one check has learned and the next
 * ones can use. Entries never change or leave, so threads share a shelf without a lock.
 *
 * A hint says where to look, and nothing more: whoever takes an entry must compare it with the
 * input. Only a hint that comes a second time gets an entry, so files that have nothing in common
 * cost neither time nor room. */
#ifndef CODECS_BASE_SHELF_H
#define CODECS_BASE_SHELF_H

#include "codecs/base/arena.h"

struct shelf;

/* NULL without memory. */
struct shelf *shelf_new(uint64_t max_bytes);
void shelf_free(struct shelf *shelf);

struct shelf_search {
    struct shelf *shelf;
    size_t hint;
    size_t places_tried;
};

static inline struct shelf_search shelf_search_for(struct shelf *shelf, uint64_t hint)
{
    return (struct shelf_search){.shelf = shelf, .hint = (size_t)hint};
}

/* The next of the few entries that have the hint. NULL after the last. */
const void *shelf_next(struct shelf_search *search);

/* Builds an entry in `arena`. NULL if it cannot. */
typedef const void *entry_maker(struct arena *arena, const void *source);

/* After a search that found nothing of use. Calls `make` if the entry is wanted and has a place.
 * Failing to keep it is no error. */
void shelf_offer(const struct shelf_search *search, entry_maker *make, const void *source);

#endif
