#include "codecs/llvm/on_disk_table.h"

#include "codecs/base/key_map.h"
#include "codecs/base/numbers.h"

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

struct slotted {
    const struct table_entry *entry;
};

static int compare_keys(const void *left, const void *right)
{
    return bytes_compare(((const struct slotted *)left)->entry->key,
                         ((const struct slotted *)right)->entry->key);
}

/* Also sets where the entries of each bucket end. */
static struct slotted *order_by_bucket(struct arena *arena, const struct table_contents *contents,
                                       uint64_t *ends)
{
    const uint64_t mask = contents->bucket_count - 1;
    struct slotted *order = arena_alloc(arena, contents->entry_count, sizeof *order);
    for (size_t i = 0; i < contents->entry_count; i++) {
        ends[(contents->entries[i].hash & mask) + 1]++;
    }
    for (uint64_t bucket = 0; bucket < mask; bucket++) {
        ends[bucket + 1] += ends[bucket];
    }
    for (size_t i = 0; order && i < contents->entry_count; i++) {
        order[ends[contents->entries[i].hash & mask]++].entry = &contents->entries[i];
    }
    return order;
}

/* The order of the buckets is random, so each step from an entry to its data would wait for memory.
 */
static void foresee_items(const struct table_contents *contents, const struct slotted *order,
                          size_t next)
{
    const size_t step = PREFETCH_DISTANCE / 2;
    if (contents->foresee_data && next + 3 * step < contents->entry_count) {
        const struct table_entry *later = order[next + 2 * step].entry;
        __builtin_prefetch(order[next + 3 * step].entry);
        reader_prefetch(reader_over(bytes_prefix(later->key, 256), 0));
        contents->foresee_data(contents->source, order[next + step].entry->id, later->id);
    }
}

uint64_t on_disk_table_write(struct context *context, struct writer *writer,
                             const struct table_contents *contents)
{
    struct arena scratch = arena_on(context->budget);
    uint64_t *slots = arena_alloc(&scratch, contents->bucket_count + 1, sizeof *slots);
    struct slotted *order = slots ? order_by_bucket(&scratch, contents, slots) : NULL;
    /* Each slot turns from the end of its bucket's entries into its offset. */
    for (size_t bucket = 0, next = 0; order && bucket < contents->bucket_count; bucket++) {
        const uint64_t end = slots[bucket];
        slots[bucket] = end > next ? writer->size : 0;
        write_uint(writer, end - next, end > next ? 2 : 0);
        if (contents->sorts_buckets) {
            sort_items(&order[next], (size_t)(end - next), sizeof *order, compare_keys);
        }
        for (; next < end; next++) {
            foresee_items(contents, order, next);
            write_item(writer, contents, order[next].entry);
        }
    }
    write_padding(writer, 0);

    const uint64_t directory = writer->size;
    write_u64(writer, contents->bucket_count);
    write_u64(writer, contents->entry_count);
    write_numbers(writer, (struct numbers){slots, order ? (size_t)contents->bucket_count : 0});
    arena_clear(&scratch);
    return directory;
}
