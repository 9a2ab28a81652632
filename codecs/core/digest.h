#ifndef CODECS_CORE_DIGEST_H
#define CODECS_CORE_DIGEST_H

#include "codecs/core/bytes.h"

/* LLVM's name hash, or GUID: the first 8 bytes of the MD5 digest, little-endian. */
uint64_t name_hash(struct bytes name);

#endif
