/* A cache never changes a result. */
#ifndef FUZZ_PROPERTIES_CACHE_PROPERTY_H
#define FUZZ_PROPERTIES_CACHE_PROPERTY_H

#include "codecs/base/bytes.h"
#include "profcheck.h"

/* A cache that was shown the file often enough to keep it, if it can. */
profcheck_cache *cache_knowing(struct bytes file, struct profcheck_options options);

/* NULL if the file gets the same report, kind and shapes with the cache as without. */
const char *cache_fault(struct bytes file, struct profcheck_options options,
                        profcheck_cache *cache);

#endif
