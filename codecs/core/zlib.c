#include "codecs/core/zlib.h"

#include <libdeflate.h>

enum {
    GREATEST_RATIO = 1032, /* deflate spends at least two bits on 258 bytes */
    COMPRESSION_LEVEL = 9,
    WORK_PER_STREAM = 256 /* a stream of a few bytes still builds its Huffman tables */
};

/* Room to inflate into, with the decompressor ready. */
static uint8_t *prepare_to_inflate(struct context *context, struct arena *arena, uint64_t size)
{
    if (!budget_spend(&context->budget, RESOURCE_INFLATED, size) ||
        !spend_work(context, WORK_PER_STREAM)) {
        return NULL;
    }
    if (!context->decompressor) {
        context->decompressor = libdeflate_alloc_decompressor();
    }
    if (!context->decompressor) {
        budget_allocation_failed(&context->budget);
        return NULL;
    }
    return arena_alloc(arena, size, 1);
}

bool zlib_inflate(struct context *context, struct arena *arena, struct reader packed,
                  uint64_t plain_size, uint64_t stated_at, struct reader *plain)
{
    if (plain_size / GREATEST_RATIO > packed.left) {
        report(context, RULE_ZLIB_SIZE, stated_at,
               "%zu packed bytes cannot inflate to the stated %ju", packed.left, plain_size);
        return false;
    }
    uint8_t *room = prepare_to_inflate(context, arena, plain_size);
    if (!room) {
        return false;
    }

    const struct bytes stream = reader_bytes(packed);
    size_t used = 0;
    size_t produced = 0;
    const enum libdeflate_result result =
        libdeflate_zlib_decompress_ex(context->decompressor, stream.data, stream.size, room,
                                      (size_t)plain_size, &used, &produced);
    if (result == LIBDEFLATE_SUCCESS && produced == plain_size && used == stream.size) {
        *plain = reader_over((struct bytes){room, produced},
                             place_inflated(context, packed.offset, produced));
        return true;
    }

    suspect_bytes_until(context, reader_end(packed));
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
        report(context, RULE_ZLIB_SIZE, stated_at,
               "the zlib stream inflates to more than the stated %ju bytes", plain_size);
    } else if (result != LIBDEFLATE_SUCCESS) {
        report(context, RULE_ZLIB_DAMAGED, packed.offset, "the zlib stream of %zu bytes is damaged",
               stream.size);
    } else if (produced != plain_size) {
        report(context, RULE_ZLIB_SIZE, stated_at,
               "the zlib stream inflates to %zu bytes; %ju are stated", produced, plain_size);
    } else {
        report(context, RULE_ZLIB_SIZE, packed.offset + used,
               "the zlib stream ends after %zu bytes; %zu are stated", used, stream.size);
    }
    return false;
}

struct bytes gzip_inflate(struct context *context, struct reader packed, size_t max_size)
{
    const struct bytes stream = reader_bytes(packed);
    struct reader trailer = read_suffix(&packed, 4);
    const uint32_t size = read_u32(&trailer);
    uint8_t *room = size <= max_size ? prepare_to_inflate(context, &context->scratch, size) : NULL;
    if (!room || libdeflate_gzip_decompress(context->decompressor, stream.data, stream.size, room,
                                            size, NULL) != LIBDEFLATE_SUCCESS) {
        return (struct bytes){0};
    }
    return (struct bytes){room, size};
}

struct bytes zlib_deflate(struct context *context, struct bytes plain)
{
    if (!context->compressor) {
        context->compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    }
    if (!context->compressor) {
        budget_allocation_failed(&context->budget);
        return (struct bytes){0};
    }
    const size_t bound = libdeflate_zlib_compress_bound(context->compressor, plain.size);
    uint8_t *room = arena_alloc(&context->scratch, bound, 1);
    if (!room) {
        return (struct bytes){0};
    }
    return (struct bytes){
        room, libdeflate_zlib_compress(context->compressor, plain.data, plain.size, room, bound)};
}

void zlib_release(struct context *context)
{
    libdeflate_free_decompressor(context->decompressor);
    libdeflate_free_compressor(context->compressor);
    context->decompressor = NULL;
    context->compressor = NULL;
}
