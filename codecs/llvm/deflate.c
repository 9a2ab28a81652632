/* Always with zlib: another library would write other bytes than LLVM does. */
#include "codecs/llvm/zlib.h"

#define ZLIB_CONST
#include <zlib.h>

#include "codecs/llvm/zlib_stream.h"

struct bytes zlib_deflate(struct context *context, struct bytes plain)
{
    if (!context->zlib->compressor && (context->zlib->compressor = new_stream(context)) != NULL) {
        deflateInit(context->zlib->compressor, Z_BEST_COMPRESSION);
    }
    if (deflateReset(context->zlib->compressor) != Z_OK) {
        return (struct bytes){0};
    }
    const size_t bound = deflateBound(context->zlib->compressor, plain.size);
    uint8_t *room = arena_alloc(context->arena, bound, 1);
    if (!room) {
        return (struct bytes){0};
    }
    return (struct bytes){room,
                          run(deflate, context->zlib->compressor, plain, room, bound).produced};
}

void release_compressor(void *compressor)
{
    deflateEnd(compressor);
    free(compressor);
}
