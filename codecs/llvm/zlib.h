/* zlib streams, inflated under the budget. */
#ifndef CODECS_LLVM_ZLIB_H
#define CODECS_LLVM_ZLIB_H

#include "codecs/base/writer.h"
#include "codecs/report/context.h"

/* Inflates a stream that must fill `packed` and yield exactly `plain_size` bytes, a size stated
 * at `stated_at`. False, with a finding or an exhausted budget, otherwise. */
bool zlib_inflate(struct context *context, struct arena *arena, struct reader packed,
                  uint64_t plain_size, uint64_t stated_at, struct reader *plain);

/* Inflates a whole gzip file of at most `max_size` bytes, or yields nothing. No findings. */
struct bytes gzip_inflate(struct context *context, struct reader packed, size_t max_size);

/* The stream for `plain`, in the scratch arena. Empty when the budget is exhausted. */
struct bytes zlib_deflate(struct context *context, struct bytes plain);

/* Frees the library state that the functions above keep in the context. */
void zlib_release(struct context *context);

#endif
