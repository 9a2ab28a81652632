/* zlib streams, inflated under the budget. */
#ifndef CODECS_LLVM_ZLIB_H
#define CODECS_LLVM_ZLIB_H

#include "codecs/base/writer.h"
#include "codecs/report/context.h"

/* zlib's state, which an operation keeps from one stream to the next. All zeros to begin with. */
struct zlib_streams {
    void *decompressor;
    void *compressor;
};

/* Inflates a stream that must fill `packed` and yield exactly `plain_size` bytes, a size stated
 * at `stated_at`. False, with a finding or an exhausted budget, otherwise. */
MUST_USE bool zlib_inflate(struct context *context, struct arena *arena, struct reader packed,
                           uint64_t plain_size, uint64_t stated_at, struct reader *plain);

/* Inflates a whole gzip file of at most `max_size` bytes, or yields nothing. No findings. */
struct bytes gzip_inflate(struct context *context, struct reader packed, size_t max_size);

/* The stream for `plain`, in the scratch arena. Empty when the budget is exhausted. */
struct bytes zlib_deflate(struct context *context, struct bytes plain);

/* For zlib_release. */
void release_decompressor(void *decompressor);
void release_compressor(void *compressor);

static inline void zlib_release(struct zlib_streams *streams)
{
    release_decompressor(streams->decompressor);
    release_compressor(streams->compressor);
    *streams = (struct zlib_streams){0};
}

#endif
