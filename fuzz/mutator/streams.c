/* Lets mutations reach inside compressed data. The encoders are made to write zlib streams that
 * merely store their bytes, so any field there can be changed in place like the rest. */
#include "codecs/llvm/zlib.h"
#include "fuzz/mutator/mutator.h"

#include <zlib.h>

/* The zlib header, and the head of a last block that is stored. */
#define STORED_START BYTES("\x78\x01\x01")

static bool storing;

void store_streams(bool wanted)
{
    storing = wanted;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
struct bytes __real_zlib_deflate(struct context *context, struct bytes plain);
struct bytes __wrap_zlib_deflate(struct context *context, struct bytes plain);

struct bytes __wrap_zlib_deflate(struct context *context, struct bytes plain)
{
    if (!storing || plain.size > UINT16_MAX) {
        return __real_zlib_deflate(context, plain);
    }
    struct writer stream = writer_in(context->arena);
    write_bytes(&stream, STORED_START);
    write_uint(&stream, plain.size, 2);
    write_uint(&stream, plain.size ^ UINT16_MAX, 2);
    write_bytes(&stream, plain);
    stream.big_endian = true;
    write_u32(&stream, (uint32_t)adler32_z(1, plain.data, plain.size));
    return writer_bytes(&stream);
}
/* NOLINTEND(bugprone-reserved-identifier) */

void mend_checksums(struct mutant *mutant)
{
    const struct bytes start = STORED_START;
    const uint8_t *end = mutant->data + mutant->size;
    const uint8_t *place = mutant->data;
    while ((place = memmem(place, (size_t)(end - place), start.data, start.size)) != NULL) {
        place += start.size;
        struct reader stream = reader_at(mutant, (size_t)(place - mutant->data));
        const uint16_t size = read_u16(&stream);
        const bool is_stored = (read_u16(&stream) ^ size) == UINT16_MAX;
        const struct reader plain = read_span(&stream, size);
        if (is_stored && stream.left >= 4) {
            store(mutant->data + stream.offset, adler32(1, plain.next, size), 4, true);
        }
    }
}
