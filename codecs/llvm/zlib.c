/* LLVM uses zlib, and so do we: faster inflaters accept streams that zlib refuses. */
#include "codecs/llvm/zlib.h"

#include "codecs/llvm/expansion.h"

#include <limits.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    GREATEST_RATIO = 1032, /* deflate spends at least two bits on 258 bytes */
    WORK_PER_STREAM = 256, /* a stream of a few bytes still builds its Huffman tables */
    ZLIB_WRAPPER = MAX_WBITS,
    GZIP_WRAPPER = MAX_WBITS + 16
};

static void *allocate(void *budget, unsigned count, unsigned size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        budget_allocation_failed(budget);
    }
    return memory;
}

static void release(void *budget, void *memory)
{
    (void)budget;
    free(memory);
}

static z_stream *new_stream(struct context *context)
{
    z_stream *stream = allocate(context->budget, 1, sizeof *stream);
    if (stream) {
        *stream = (z_stream){.zalloc = allocate, .zfree = release, .opaque = context->budget};
    }
    return stream;
}

struct outcome {
    int status;
    size_t used;
    size_t produced;
};

/* Runs a whole stream, in pieces because zlib counts in 32 bits. */
static struct outcome run(int (*step)(z_stream *, int), z_stream *stream, struct bytes input,
                          uint8_t *room, size_t room_size)
{
    struct outcome outcome = {.status = Z_OK};
    stream->next_in = input.data;
    stream->next_out = room;
    while (outcome.status == Z_OK) {
        const size_t input_left = input.size - outcome.used;
        const size_t room_left = room_size - outcome.produced;
        const bool is_last = input_left <= UINT_MAX && room_left <= UINT_MAX;
        stream->avail_in = input_left < UINT_MAX ? (unsigned)input_left : UINT_MAX;
        stream->avail_out = room_left < UINT_MAX ? (unsigned)room_left : UINT_MAX;
        const struct outcome offered = {.used = stream->avail_in, .produced = stream->avail_out};
        outcome.status = step(stream, is_last ? Z_FINISH : Z_NO_FLUSH);
        outcome.used += offered.used - stream->avail_in;
        outcome.produced += offered.produced - stream->avail_out;
    }
    return outcome;
}

/* Room to inflate into, with the decompressor ready. */
static uint8_t *prepare_to_inflate(struct context *context, struct arena *arena, uint64_t size,
                                   int wrapper)
{
    if (!budget_spend(context->budget, RESOURCE_INFLATED, size) ||
        !spend_work(context, WORK_PER_STREAM)) {
        return NULL;
    }
    if (!context->zlib->decompressor &&
        (context->zlib->decompressor = new_stream(context)) != NULL) {
        inflateInit(context->zlib->decompressor);
    }
    return inflateReset2(context->zlib->decompressor, wrapper) == Z_OK ? arena_alloc(arena, size, 1)
                                                                       : NULL;
}

bool zlib_inflate(struct context *context, struct arena *arena, struct reader packed,
                  uint64_t plain_size, uint64_t stated_at, struct reader *plain)
{
    if (plain_size / GREATEST_RATIO > packed.left) {
        report(context, RULE_ZLIB_SIZE, stated_at,
               "%zu packed bytes cannot inflate to the stated %" PRIu64, packed.left, plain_size);
        return false;
    }
    uint8_t *room = prepare_to_inflate(context, arena, plain_size, ZLIB_WRAPPER);
    charge_expansion(context, EXPANSION_OF_INFLATED_BYTE * plain_size);
    if (!room) {
        return false;
    }

    const struct bytes stream = reader_bytes(packed);
    const struct outcome outcome =
        run(inflate, context->zlib->decompressor, stream, room, (size_t)plain_size);
    const size_t used = outcome.used;
    const size_t produced = outcome.produced;
    if (context->budget->exhausted) {
        return false;
    }
    if (outcome.status == Z_STREAM_END && produced == plain_size && used == stream.size) {
        *plain = reader_over((struct bytes){room, produced},
                             place_inflated(context, packed.offset, produced));
        return true;
    }
    const uint64_t end = reader_end(packed);
    if (outcome.status == Z_BUF_ERROR && used < stream.size) {
        report_range(context, RULE_ZLIB_SIZE, (struct suspects){stated_at, end},
                     "the zlib stream inflates to more than the stated %" PRIu64 " bytes",
                     plain_size);
    } else if (outcome.status != Z_STREAM_END) {
        report_range(context, RULE_ZLIB_DAMAGED, (struct suspects){packed.offset, end},
                     "the zlib stream of %zu bytes is damaged", stream.size);
    } else if (produced != plain_size) {
        report_range(context, RULE_ZLIB_SIZE, (struct suspects){stated_at, end},
                     "the zlib stream inflates to %zu bytes; %" PRIu64 " are stated", produced,
                     plain_size);
    } else {
        report_range(context, RULE_ZLIB_SIZE, (struct suspects){packed.offset + used, end},
                     "the zlib stream ends after %zu bytes; %zu are stated", used, stream.size);
    }
    return false;
}

struct bytes gzip_inflate(struct context *context, struct reader packed, size_t max_size)
{
    const struct bytes stream = reader_bytes(packed);
    struct reader trailer = read_suffix(&packed, 4);
    const uint32_t size = read_u32(&trailer);
    uint8_t *room =
        size <= max_size ? prepare_to_inflate(context, context->arena, size, GZIP_WRAPPER) : NULL;
    if (!room) {
        return (struct bytes){0};
    }
    const struct outcome outcome = run(inflate, context->zlib->decompressor, stream, room, size);
    return (struct bytes){room, outcome.status == Z_STREAM_END ? outcome.produced : 0};
}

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

void zlib_release(struct zlib_streams *streams)
{
    inflateEnd(streams->decompressor);
    deflateEnd(streams->compressor);
    free(streams->decompressor);
    free(streams->compressor);
    *streams = (struct zlib_streams){0};
}
