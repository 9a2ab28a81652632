#include "codecs/base/cache.h"

#include "codecs/base/key_map.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { PLACES = 1024, PLACES_PER_FINGERPRINT = 8 };

struct cache_token {
    atomic_size_t holders;
};

struct entry {
    size_t fingerprint;
    struct cache_scope scope;
    const void *value;
    struct budget budget;
    struct arena arena;
};

struct cache {
    atomic_size_t room; /* in bytes */
    atomic_size_t last_fingerprints[PLACES];
    _Atomic(struct entry *) places[PLACES];
};

struct cache_token *cache_token_new(void)
{
    struct cache_token *token = malloc(sizeof *token);
    if (token) {
        atomic_init(&token->holders, 1);
    }
    return token;
}

void cache_token_release(struct cache_token *token)
{
    if (token && atomic_fetch_sub(&token->holders, 1) == 1) {
        free(token);
    }
}

struct cache *cache_new(uint64_t max_bytes)
{
    struct cache *cache = calloc(1, sizeof *cache);
    if (cache) {
        atomic_init(&cache->room, max_bytes < SIZE_MAX ? (size_t)max_bytes : SIZE_MAX);
    }
    return cache;
}

static void free_entry(struct entry *entry)
{
    if (entry) {
        for (size_t i = 0; i < entry->scope.token_count; i++) {
            cache_token_release(entry->scope.tokens[i]);
        }
        arena_clear(&entry->arena);
        free(entry);
    }
}

void cache_free(struct cache *cache)
{
    for (size_t i = 0; cache && i < PLACES; i++) {
        free_entry(atomic_load(&cache->places[i]));
    }
    free(cache);
}

struct cache_search cache_search_for(const struct cache_scope *scope, uint64_t fingerprint)
{
    for (size_t i = 0; i < scope->token_count; i++) {
        fingerprint = scatter_widely(fingerprint, (uintptr_t)scope->tokens[i]);
    }
    return (struct cache_search){.scope = scope, .fingerprint = (size_t)fingerprint};
}

static _Atomic(struct entry *) *next_place(const struct cache_search *search)
{
    return &search->scope->cache->places[(search->fingerprint + search->places_tried) % PLACES];
}

static bool is_same_scope(const struct cache_scope *a, const struct cache_scope *b)
{
    bool same = bytes_equal(a->options, b->options) && a->token_count == b->token_count;
    for (size_t i = 0; same && i < a->token_count; i++) {
        same = a->tokens[i] == b->tokens[i];
    }
    return same;
}

const void *cache_next(struct cache_search *search)
{
    while (search->places_tried < PLACES_PER_FINGERPRINT) {
        const struct entry *entry = atomic_load(next_place(search));
        if (!entry) {
            break;
        }
        search->places_tried++;
        if (entry->fingerprint == search->fingerprint &&
            is_same_scope(&entry->scope, search->scope)) {
            return entry->value;
        }
    }
    return NULL;
}

static void keep_scope(struct entry *entry, const struct cache_scope *scope)
{
    struct cache_scope *kept = &entry->scope;
    kept->options =
        (struct bytes){arena_copy(&entry->arena, scope->options.data, scope->options.size, 1),
                       scope->options.size};
    kept->tokens = (struct cache_token *const *)arena_copy(
        &entry->arena, (const void *)scope->tokens, scope->token_count, sizeof *scope->tokens);
    for (; kept->tokens && kept->token_count < scope->token_count; kept->token_count++) {
        if (kept->tokens[kept->token_count]) {
            atomic_fetch_add(&kept->tokens[kept->token_count]->holders, 1);
        }
    }
}

/* A thread takes all the room while it makes an entry, so no two make the same one, and together
 * they never hold more than the bound. */
void cache_offer(const struct cache_search *search, entry_maker *make, const void *source)
{
    struct cache *cache = search->scope->cache;
    const size_t fingerprint = search->fingerprint;
    if (search->places_tried == PLACES_PER_FINGERPRINT ||
        atomic_exchange(&cache->last_fingerprints[fingerprint % PLACES], fingerprint) !=
            fingerprint) {
        return;
    }
    size_t room = atomic_exchange(&cache->room, 0);
    struct entry *entry =
        room > sizeof *entry && !atomic_load(next_place(search)) ? malloc(sizeof *entry) : NULL;
    if (entry) {
        *entry = (struct entry){.fingerprint = fingerprint, .budget = budget_unlimited()};
        entry->budget.limit[RESOURCE_MEMORY] = room - sizeof *entry;
        entry->arena = arena_on(&entry->budget);
        keep_scope(entry, search->scope);
        entry->value = make(&entry->arena, source);
    }
    if (entry && entry->value && !entry->budget.exhausted) {
        room = (size_t)budget_left(&entry->budget, RESOURCE_MEMORY);
        atomic_store(next_place(search), entry);
    } else {
        free_entry(entry);
    }
    atomic_fetch_add(&cache->room, room);
}
