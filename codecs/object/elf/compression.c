/* Sections with the flag SHF_COMPRESSED. */
#include "codecs/llvm/zlib.h"
#include "codecs/object/elf/elf.h"

enum { COMPRESS_ZLIB = 1 };

bool elf_inflate(struct context *context, const struct object *object, struct arena *arena,
                 struct reader *bytes)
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
