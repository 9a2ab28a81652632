/* What stands behind a profcheck_cache: a bounded place for what one check has learned and the next
 * ones can use. Entries never change or leave, so threads share a cache without a lock.
 *
 * A fingerprint of the input says where to look, and nothing more: whoever takes an entry must
 * compare it with the input. Only a fingerprint that comes a second time gets an entry, so files
 * that have nothing in common cost neither time nor room. */
#ifndef CODECS_BASE_CACHE_H
#define CODECS_BASE_CACHE_H

#include "codecs/base/arena.h"
#include "codecs/base/bytes.h"

struct cache;

/* NULL without memory. */
struct cache *cache_new(uint64_t max_bytes);
void cache_free(struct cache *cache);

/* Stands for an object that entries depend on, and that may be freed before them. They keep the
 * token alive, so no later object can have the same. */
struct cache_token;

/* NULL without memory. */
struct cache_token *cache_token_new(void);
void cache_token_release(struct cache_token *token);

/* All that an entry depends on besides the input. Only a search with the same finds it. */
struct cache_scope {
    struct cache *cache;
    struct bytes options;
    struct cache_token *const *tokens; /* each may be NULL */
    size_t token_count;
};

struct cache_search {
    const struct cache_scope *scope;
    size_t fingerprint;
    size_t places_tried;
};

struct cache_search cache_search_for(const struct cache_scope *scope, uint64_t fingerprint);

/* The next of the few entries that have the fingerprint. NULL after the last. */
const void *cache_next(struct cache_search *search);

/* Builds an entry in `arena`. NULL if it cannot. */
typedef const void *entry_maker(struct arena *arena, const void *source);

/* After a search that found nothing of use. Calls `make` if the entry is wanted and has a place.
 * Failing to keep it is no error. */
void cache_offer(const struct cache_search *search, entry_maker *make, const void *source);

#endif
