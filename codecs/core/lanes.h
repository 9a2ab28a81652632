/* What the digests that hash several messages at once share. Each lane of a vector takes a message
 * of its own, and the next when that is done. */
#ifndef CODECS_CORE_LANES_H
#define CODECS_CORE_LANES_H

#include <stdint.h>

enum { WIDTH = 8 };

typedef uint32_t vector __attribute__((vector_size(WIDTH * sizeof(uint32_t))));

/* Each caller gets a copy that is compiled for its own instructions. */
#define SPECIALISED static inline __attribute__((always_inline))

#if defined(__x86_64__) || defined(__i386__)
#define WITH_AVX2 __attribute__((target("avx2")))
#define HAS_AVX2() __builtin_cpu_supports("avx2")
#else
#define WITH_AVX2
#define HAS_AVX2() 0
#endif

#endif
