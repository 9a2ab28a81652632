/* A profcheck_cache is a shelf under another name. */
#include "codecs/base/shelf.h"
#include "profcheck.h"

profcheck_cache *profcheck_cache_new(uint64_t max_bytes)
{
    return (profcheck_cache *)shelf_new(max_bytes != 0 ? max_bytes : PROFCHECK_DEFAULT_CACHE_SIZE);
}

void profcheck_cache_free(profcheck_cache *cache)
{
    shelf_free((struct shelf *)cache);
}
