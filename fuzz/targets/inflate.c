/* Our inflater, which may be zlib-ng, gives a stream the bytes or the fault that plain zlib gives
 * it. The input is a zlib stream. It is tried as it is and with its checksum mended, and with
 * stated sizes around the true one. */
#include "codecs/llvm/zlib.h"
#include "fuzz/target.h"
#include "lib/check/operation.h"

#define ZLIB_CONST
#include <zlib.h>

enum { ROOM = 1 << 18, CHECKSUM_SIZE = 4, GREATEST_RATIO = 1032 };

struct inflated {
    int status;
    size_t used;
    struct bytes plain; /* until the next call */
    uint32_t checksum;
};

static struct inflated inflate_with_zlib(struct bytes packed, size_t room_size)
{
    static uint8_t room[ROOM + 1];
    z_stream stream = {.next_in = packed.data,
                       .avail_in = (unsigned)packed.size,
                       .next_out = room,
                       .avail_out = (unsigned)room_size};
    require(inflateInit(&stream) == Z_OK ? NULL : "zlib has no memory");
    const int status = inflate(&stream, Z_FINISH);
    const struct inflated inflated = {
        status, stream.total_in, {room, stream.total_out}, (uint32_t)stream.adler};
    inflateEnd(&stream);
    return inflated;
}

static const char *fault_in(struct context *context, struct bytes packed, size_t stated)
{
    const struct inflated expected = inflate_with_zlib(packed, stated);
    const bool has_ended = expected.status == Z_STREAM_END;
    const bool is_sound =
        has_ended && expected.used == packed.size && expected.plain.size == stated;
    struct reader plain;
    if (zlib_inflate(context, context->arena, reader_over(packed, 0), stated, 0, &plain)) {
        return is_sound && bytes_equal(reader_bytes(plain), expected.plain)
                   ? NULL
                   : "zlib refuses the stream, or gives other bytes";
    }
    if (is_sound) {
        return "zlib accepts the stream";
    }
    const bool is_longer = expected.status == Z_BUF_ERROR && expected.used < packed.size;
    const bool blames_size = has_ended || is_longer || stated / GREATEST_RATIO > packed.size;
    const struct profcheck_finding *error = first_error(&context->findings);
    return error && error->rule == &rule_catalogue[blames_size ? RULE_ZLIB_SIZE : RULE_ZLIB_DAMAGED]
               ? NULL
               : "zlib finds another fault";
}

static void compare(struct bytes packed, size_t stated)
{
    const struct profcheck_options options = fuzz_options();
    const struct input input = input_in_memory(packed);
    struct settings settings;
    struct operation operation;
    settings_init(&settings, &options);
    operation_begin(&operation, &settings, &input);
    require(judged("zlib", fault_in(&operation.context, packed, stated)));
    operation_end(&operation);
    operation_release(&operation);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct bytes packed = {data, size};
    const struct inflated whole = inflate_with_zlib(packed, ROOM);
    const size_t plain_size = whole.plain.size;
    compare(packed, plain_size);
    compare(packed, plain_size + 1);
    compare(packed, plain_size - (plain_size > 0));
    compare(packed, plain_size / 2);

    /* If only the checksum was wrong, zlib stopped right after it. */
    uint8_t *mended = whole.used > CHECKSUM_SIZE ? malloc(whole.used) : NULL;
    if (mended) {
        memcpy(mended, data, whole.used);
        store_uint(&mended[whole.used - CHECKSUM_SIZE], whole.checksum, CHECKSUM_SIZE, true);
        compare((struct bytes){mended, whole.used}, plain_size);
    }
    free(mended);
    return 0;
}
