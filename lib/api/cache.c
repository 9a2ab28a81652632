#include "lib/api/cache.h"

#include "codecs/base/cache.h"
#include "lib/api/result.h"

/* The options that decide what a check keeps, and how a profile stands to the binaries. */
struct deciding_options {
    bool describe;
    bool list_shapes;
    bool limit_stale;
    bool allow_other_builds;
    bool ignored[RULE_COUNT];
};

profcheck_cache *profcheck_cache_new(uint64_t max_bytes)
{
    return (profcheck_cache *)cache_new(max_bytes != 0 ? max_bytes : PROFCHECK_DEFAULT_CACHE_SIZE);
}

void profcheck_cache_free(profcheck_cache *cache)
{
    cache_free((struct cache *)cache);
}

void examine_with_cache(struct checked *checked, void (*examine)(struct checked *))
{
    const struct profcheck_options *options = &checked->settings.options;
    struct deciding_options deciding = {.describe = options->describe,
                                        .list_shapes = options->list_shapes,
                                        .limit_stale = options->limit_stale,
                                        .allow_other_builds = options->allow_other_builds};
    memcpy(deciding.ignored, checked->settings.ignored, sizeof deciding.ignored);

    /* The check's own budget must be the same with a cache as without. */
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    LIST(struct cache_token *) tokens = {0};
    for (size_t i = 0; options->cache && i < options->binary_count + (options->binary != NULL);
         i++) {
        const profcheck_result *opened =
            i < options->binary_count ? options->binaries[i].opened : options->binary;
        (void)LIST_PUSH(&arena, &tokens, opened ? opened->checked.token : NULL);
    }
    const struct cache_scope scope = {(struct cache *)options->cache,
                                      {(const uint8_t *)&deciding, sizeof deciding},
                                      tokens.items,
                                      tokens.count};
    checked->check.context.cache = options->cache && !budget.exhausted ? &scope : NULL;
    examine(checked);
    checked->check.context.cache = NULL;
    arena_clear(&arena);
}
