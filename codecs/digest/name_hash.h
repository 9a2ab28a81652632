#ifndef CODECS_DIGEST_NAME_HASH_H
#define CODECS_DIGEST_NAME_HASH_H

#include "codecs/base/bytes.h"

/* LLVM's name hash, or GUID: the first 8 bytes of the MD5 digest, little-endian. */
uint64_t name_hash(struct bytes name);

struct hashed_name {
    struct bytes name;
    uint64_t hash;
};

/* Sets the hash of each, several times faster than one by one. */
void hash_names(struct hashed_name *names, size_t count);

/* So many messages at a time keep a digest busy, and stay in the cache. */
enum { DIGEST_BATCH = 256 };

/* Gives the first 8 bytes of the digests of up to so many messages, little-endian. */
typedef void batch_digest(const struct bytes *messages, size_t count, uint64_t *hashes);

batch_digest md5_batch;

/* What that does on lesser processors. */
batch_digest md5_batch_without_avx512;
batch_digest md5_batch_portably;

#endif
