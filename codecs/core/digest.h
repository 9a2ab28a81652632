#ifndef CODECS_CORE_DIGEST_H
#define CODECS_CORE_DIGEST_H

#include "codecs/core/bytes.h"

/* LLVM's name hash, or GUID: the first 8 bytes of the MD5 digest, little-endian. */
uint64_t name_hash(struct bytes name);

struct hashed_name {
    struct bytes name;
    uint64_t hash;
};

/* So many names at a time keep hash_names busy, and stay in the cache. */
enum { NAME_BATCH = 128 };

/* Sets the hash of each, several times faster than one by one. */
void hash_names(struct hashed_name *names, size_t count);

/* What that does on a processor without AVX2. */
void hash_names_portably(struct hashed_name *names, size_t count);

#endif
