/* Numbers byte strings from 0, in the order first seen, and equal ones alike. */
#ifndef CODECS_BASE_INTERNER_H
#define CODECS_BASE_INTERNER_H

#include "codecs/base/key_map.h"

/* SipHash-1-3. Without the seed a file cannot choose strings that collide, as it could for MD5. */
uint64_t keyed_hash(uint64_t seed, struct bytes string);

struct interner {
    struct key_map numbers;
    LIST(struct bytes) strings;
};

static inline struct interner interner_in(struct arena *arena, uint64_t seed)
{
    return (struct interner){.numbers = key_map_in(arena, seed)};
}

/* Both give NO_INDEX when memory ran out. The first borrows the string; the second keeps a copy,
 * aligned for any type. */
size_t intern(struct interner *interner, struct bytes string);
size_t intern_copy(struct interner *interner, const void *data, size_t size);

/* The same as intern_copy for a string that is known to be new. It is not even hashed until a later
 * one has to be searched for. */
size_t intern_new(struct interner *interner, const void *data, size_t size);

/* The same as intern_copy, but it needs no search if the string has the number `likely`. */
size_t intern_likely(struct interner *interner, size_t likely, const void *data, size_t size);

/* Sets each number to what `intern` gives for its string, several times faster. */
void intern_all(struct interner *interner, const struct bytes *strings, size_t count,
                size_t *numbers);

/* NO_INDEX for a string not seen. It is not for an interner that intern_new has added to. */
size_t interner_find(const struct interner *interner, const void *data, size_t size);

#endif
