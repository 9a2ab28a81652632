/* An inflater must refuse just what LLVM's zlib refuses. zlib-ng does, as the fuzz target "inflate"
 * tests, and is faster. libdeflate and ISA-L accept more. */
#include "codecs/llvm/zlib.h"

#include "codecs/llvm/expansion.h"

#ifdef PROFCHECK_HAS_ZLIB_NG
#include <zlib-ng.h>
#define ZLIB(name) zng_##name
typedef zng_stream z_stream;
#else
#define ZLIB_CONST
#include <zlib.h>
#define ZLIB(name) name
#endif

#include "codecs/llvm/zlib_stream.h"

enum {
    GREATEST_RATIO = 1032, /* deflate spends at least two bits on 258 bytes */
    WORK_PER_STREAM = 256, /* a stream of a few bytes still builds its Huffman tables */
    ZLIB_WRAPPER = MAX_WBITS,
    GZIP_WRAPPER = MAX_WBITS + 16
};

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
        ZLIB(inflateInit(context->zlib->decompressor));
    }
    return ZLIB(inflateReset2(context->zlib->decompressor, wrapper)) == Z_OK
               ? arena_alloc_unset(arena, size)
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
        run(ZLIB(inflate), context->zlib->decompressor, stream, room, (size_t)plain_size);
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
    const struct outcome outcome =
        run(ZLIB(inflate), context->zlib->decompressor, stream, room, size);
    return (struct bytes){room, outcome.status == Z_STREAM_END ? outcome.produced : 0};
}

void release_decompressor(void *decompressor)
{
    ZLIB(inflateEnd(decompressor));
    free(decompressor);
}
