/* Lends a caller's cache to one check. */
#ifndef LIB_API_CACHE_H
#define LIB_API_CACHE_H

#include "lib/check/checked.h"

/* Runs `examine` with the cache of the options in its context, if they have one. */
void examine_with_cache(struct checked *checked, void (*examine)(struct checked *));

#endif
