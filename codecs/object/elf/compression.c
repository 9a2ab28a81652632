/* Sections with the flag SHF_COMPRESSED. */
#include "codecs/llvm/zlib.h"
#include "codecs/object/elf/elf.h"

#include <zstd.h>
#include <zstd_errors.h>

enum { COMPRESS_ZLIB = 1, COMPRESS_ZSTD = 2 };

static bool zstd_inflate(struct context *context, struct arena *arena, uint64_t size,
                         struct reader *bytes)
{
    uint8_t *room =
        budget_spend(context->budget, RESOURCE_INFLATED, size) ? arena_alloc(arena, size, 1) : NULL;
    if (!room) {
        return false;
    }
    const struct bytes stream = reader_bytes(*bytes);
    const size_t produced = ZSTD_decompress(room, (size_t)size, stream.data, stream.size);
    if (ZSTD_getErrorCode(produced) == ZSTD_error_memory_allocation) {
        budget_allocation_failed(context->budget);
    }
    if (produced != size) {
        report(context, RULE_ELF_TABLE, bytes->offset,
               "a zstd stream is damaged, or does not inflate to the stated %" PRIu64 " bytes",
               size);
        return false;
    }
    *bytes = reader_over((struct bytes){room, produced},
                         place_inflated(context, bytes->offset, produced));
    return true;
}

bool elf_inflate(struct context *context, const struct object *object, size_t section,
                 struct arena *arena, struct reader *bytes)
{
    const uint64_t start = bytes->offset;
    const uint32_t method = read_u32(bytes);
    read_span(bytes, object->pointer_size - 4U); /* padding */
    const uint64_t size_at = bytes->offset;
    const uint64_t size = read_uint(bytes, object->pointer_size);
    read_span(bytes, object->pointer_size); /* the alignment */
    if (bytes->failed) {
        report(context, RULE_ELF_TABLE, start, "a compressed section is too short for its header");
        return false;
    }
    /* LLVM undoes it only for DWARF. */
    if (method == COMPRESS_ZSTD &&
        bytes_start_with(object->sections[section].name, BYTES(".debug_"))) {
        const bool inflated = zstd_inflate(context, arena, size, bytes);
        bytes->big_endian = object->big_endian;
        return inflated;
    }
    if (method != COMPRESS_ZLIB) {
        report(context, RULE_OBJECT_COMPRESSION, start,
               "a section is compressed by method %u; expected %d, which is zlib", method,
               COMPRESS_ZLIB);
        return false;
    }
    const bool inflated = zlib_inflate(context, arena, *bytes, size, size_at, bytes);
    bytes->big_endian = object->big_endian;
    return inflated;
}
