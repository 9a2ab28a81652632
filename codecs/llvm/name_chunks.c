#include "codecs/llvm/name_chunks.h"

#include "codecs/llvm/zlib.h"

/* Passes over a chunk, and gives its plain size. Fails the section if the chunk is malformed. */
static uint64_t skip_chunk(struct reader *section, bool *compressed)
{
    const uint64_t plain_size = read_uleb128(section);
    const uint64_t packed_size = read_uleb128(section);
    *compressed = packed_size != 0;
    read_span(section, *compressed ? packed_size : plain_size);
    read_zeros(section);
    return plain_size;
}

bool may_inflate_names(struct context *context, struct reader section)
{
    const uint64_t room = budget_left(context->budget, RESOURCE_INFLATED);
    uint64_t total = 0;
    while (section.left > 0 && total <= room) {
        bool compressed = false;
        const uint64_t plain_size = skip_chunk(&section, &compressed);
        if (section.failed || plain_size > room) {
            return true; /* reading that chunk tells more */
        }
        total += compressed ? plain_size : 0;
    }
    return total <= room || budget_spend(context->budget, RESOURCE_INFLATED, total);
}

bool has_compressed_chunk(struct reader section)
{
    bool compressed = false;
    while (section.left > 0 && !compressed) {
        skip_chunk(&section, &compressed);
    }
    return compressed;
}

bool take_name_chunk(struct context *context, struct arena *arena, struct reader *section,
                     struct name_chunk *chunk)
{
    const uint64_t start = section->offset;
    const uint64_t plain_size = read_uleb128(section);
    const uint64_t packed_size_at = section->offset;
    const uint64_t packed_size = read_uleb128(section);
    if (section->failed) {
        report(context, RULE_NAME_CHUNK, start,
               "a chunk's lengths are cut off by the end of the section, or exceed 64 bits");
        return false;
    }

    *chunk = (struct name_chunk){.compressed = packed_size != 0};
    const uint64_t stored_size = chunk->compressed ? packed_size : plain_size;
    const size_t left = section->left;
    chunk->names = read_span(section, stored_size);
    if (section->failed) {
        report(context, RULE_NAME_CHUNK, chunk->compressed ? packed_size_at : start,
               "a chunk of names takes %" PRIu64 " bytes, but its section has %zu left",
               stored_size, left);
        return false;
    }
    chunk->zeros_after = read_zeros(section);
    return !chunk->compressed ||
           zlib_inflate(context, arena, chunk->names, plain_size, start, &chunk->names);
}

stored_chunks chunk_of_names(struct arena *arena, size_t count, bool compressed)
{
    stored_chunks chunks = {0};
    if (count > 0) {
        (void)LIST_PUSH(arena, &chunks,
                        (struct stored_chunk){.count = count, .compressed = compressed});
    }
    return chunks;
}

void write_name_chunks(struct context *context, struct writer *writer, const stored_chunks *chunks,
                       struct bytes (*name_at)(const void *source, size_t index),
                       const void *source)
{
    struct writer joined = writer_in(context->arena);
    for (size_t i = 0; i < chunks->count; i++) {
        const struct stored_chunk *chunk = &chunks->items[i];
        joined.size = 0;
        for (size_t n = 0; n < chunk->count; n++) {
            if (n > 0) {
                write_u8(&joined, NAME_SEPARATOR);
            }
            write_bytes(&joined, name_at(source, chunk->first + n));
        }
        const struct bytes plain = writer_bytes(&joined);
        const struct bytes stored = chunk->compressed ? zlib_deflate(context, plain) : plain;
        write_uleb128(writer, plain.size);
        write_uleb128(writer, chunk->compressed ? stored.size : 0);
        write_bytes(writer, stored);
        write_zeros(writer, chunk->zeros_after);
    }
}
