/* BLAKE3, which no distribution that we support packages. MemProf's ids are made with it. */
#ifndef CODECS_DIGEST_BLAKE3_H
#define CODECS_DIGEST_BLAKE3_H

#include "codecs/digest/name_hash.h"

/* The first 8 bytes of the digest, little-endian. */
uint64_t blake3_hash(struct bytes message);

batch_digest blake3_batch;
batch_digest blake3_batch_portably; /* what that does on a processor without AVX2 */

#endif
