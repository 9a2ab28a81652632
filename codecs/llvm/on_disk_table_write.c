#include "codecs/llvm/on_disk_table.h"

/* The entries of one bucket, linked through an array with one element per entry. */
struct chain {
    size_t first;
    size_t length;
    uint64_t offset;
};

static void write_item(struct writer *writer, const struct table_contents *contents,
                       const struct table_entry *entry)
{
    write_u64(writer, entry->hash);
    if (contents->keys != BARE_NUMBER_KEYS) {
        write_u64(writer, contents->keys == NAME_KEYS ? entry->key.size : 8);
    }
    const size_t data_size_at = writer->size;
    write_u64(writer, 0);
    if (contents->keys == NAME_KEYS) {
        write_bytes(writer, entry->key);
    } else {
        write_u64(writer, entry->hash);
    }
    const size_t data_start = writer->size;
    contents->write_data(writer, contents->source, entry->id);
    patch_uint(writer, data_size_at, writer->size - data_start, 8);
}

uint64_t on_disk_table_bucket_count(uint64_t entry_count)
{
    uint64_t count = 1;
    while (entry_count > 2 && count <= entry_count + entry_count / 3) {
        count *= 2;
    }
    return count;
}

uint64_t on_disk_table_write(struct context *context, struct writer *writer,
                             const struct table_contents *contents)
{
    struct chain *chains = arena_alloc(context->arena, contents->bucket_count, sizeof *chains);
    size_t *following = arena_alloc(context->arena, contents->entry_count, sizeof *following);
    if (!chains || !following) {
        return 0;
    }
    for (size_t i = contents->entry_count; i-- > 0;) {
        struct chain *chain = &chains[contents->entries[i].hash & (contents->bucket_count - 1)];
        following[i] = chain->first;
        chain->first = i;
        chain->length++;
    }

    for (struct chain *chain = chains; chain < chains + contents->bucket_count; chain++) {
        if (chain->length > 0) {
            chain->offset = writer->size;
            write_uint(writer, chain->length, 2);
        }
        for (size_t n = 0, i = chain->first; n < chain->length; n++, i = following[i]) {
            write_item(writer, contents, &contents->entries[i]);
        }
    }
    write_padding(writer, 0);

    const uint64_t directory = writer->size;
    write_u64(writer, contents->bucket_count);
    write_u64(writer, contents->entry_count);
    for (uint64_t i = 0; i < contents->bucket_count; i++) {
        write_u64(writer, chains[i].offset);
    }
    return directory;
}
