#include "codecs/core/hash_table.h"

#include "codecs/core/escape.h"
#include "codecs/core/sections.h"

#include <stdio.h>

enum { SMALLEST_ITEM = 24, DIRECTORY_HEADER_SIZE = 16, SLOT_SIZE = 8 };

/* A preview hops from size to size, and would wait for memory at each. */
enum { PREFETCH_BYTES = 48 << 10 };

static bool is_power_of_2(uint64_t value)
{
    return value != 0 && (value & (value - 1)) == 0;
}

/* Fails `buckets` when the item does not fit. */
static inline struct hash_item read_item(struct reader *buckets, enum hash_keys keys)
{
    struct hash_item item = {.offset = buckets->offset};
    item.hash = read_u64(buckets);
    item.key_size_at = buckets->offset;
    const uint64_t key_size = keys == BARE_NUMBER_KEYS ? 8 : read_u64(buckets);
    item.data_size_at = buckets->offset;
    const uint64_t data_size = read_u64(buckets);
    item.key = read_span(buckets, key_size);
    item.data = read_span(buckets, data_size);
    return item;
}

uint64_t hash_table_find_directory(struct reader buckets, enum hash_keys keys)
{
    uint64_t items_seen = 0;
    while (!buckets.failed) {
        struct reader ahead = reader_from(buckets, padding_to_8(buckets.offset));
        const uint64_t directory = ahead.offset;
        if (is_power_of_2(read_u64(&ahead)) && read_u64(&ahead) == items_seen && !ahead.failed) {
            return directory;
        }
        const uint16_t count = read_u16(&buckets);
        if (count == 0) {
            break;
        }
        for (uint16_t i = 0; i < count && !buckets.failed; i++) {
            read_item(&buckets, keys);
        }
        items_seen += count;
    }
    return 0;
}

bool hash_table_directory_spans(struct reader from, uint64_t offset, uint64_t end)
{
    struct reader directory = reader_from(from, offset - from.offset);
    const uint64_t bucket_count = read_u64(&directory);
    read_u64(&directory);
    read_array(&directory, bucket_count, SLOT_SIZE);
    return !directory.failed && directory.offset == end;
}

bool hash_table_open(struct context *context, struct hash_table *table, struct reader buckets,
                     struct reader *file, uint64_t landmark, enum hash_keys keys)
{
    *table = (struct hash_table){.keys = keys, .buckets = buckets};
    struct reader whole = *file;
    struct reader counts;
    if (!read_fixed(context, file, "hash table's directory", DIRECTORY_HEADER_SIZE, &counts)) {
        return false;
    }
    table->bucket_count = read_u64(&counts);
    table->entry_count = read_u64(&counts);
    if (!is_power_of_2(table->bucket_count)) {
        report(context, RULE_TABLE_BUCKET_COUNT, whole.offset,
               "the table has %ju buckets; expected a power of two", table->bucket_count);
        return false;
    }
    const struct section_claim slots = {"hash table's directory", table->bucket_count, SLOT_SIZE,
                                        whole.offset, landmark};
    if (!read_section(context, file, slots, &table->slots)) {
        return false;
    }
    table->directory = read_span(&whole, file->offset - whole.offset);
    table->names_ahead = arena_alloc(&context->scratch, keys == NAME_KEYS ? NAME_BATCH : 0,
                                     sizeof *table->names_ahead);
    return table->names_ahead != NULL;
}

size_t hash_table_likely_count(const struct hash_table *table)
{
    const size_t room = table->buckets.left / SMALLEST_ITEM;
    return table->entry_count < room ? (size_t)table->entry_count : room;
}

static uint64_t slot_offset(const struct hash_table *table, uint64_t index)
{
    return table->directory.offset + DIRECTORY_HEADER_SIZE + index * SLOT_SIZE;
}

/* The offset in the next slot that has one, or 0. */
static uint64_t next_used_slot(struct hash_table *table)
{
    uint64_t offset = 0;
    while (offset == 0 && table->slots.left > 0) {
        table->bucket_index = table->bucket_count - table->slots.left / SLOT_SIZE;
        offset = read_u64(&table->slots);
    }
    return offset;
}

/* Whether zeroing the high bytes of `whole` would leave `part`. */
static bool is_low_part_of(uint64_t part, uint64_t whole)
{
    uint64_t mask = 0xff;
    while (mask < part) {
        mask = mask << 8 | 0xff;
    }
    return (whole & mask) == part;
}

/* The directory and the buckets are out of step: either a slot points astray, or the slot of the
 * bucket that comes next is empty. That bucket's first item says which slot is its own. */
static void report_lost_bucket(struct context *context, const struct hash_table *table,
                               uint64_t pointed_at)
{
    struct reader ahead = table->buckets;
    const uint16_t count = read_u16(&ahead);
    const struct hash_item first = read_item(&ahead, table->keys);
    const uint64_t home = first.hash & (table->bucket_count - 1);
    const bool is_bucket = count > 0 && !ahead.failed;
    struct reader home_slot =
        reader_from(table->directory, slot_offset(table, home) - table->directory.offset);

    if (is_bucket && read_u64(&home_slot) == 0) {
        report(context, RULE_TABLE_BUCKET_OFFSET, slot_offset(table, home),
               "bucket %ju is at offset %ju, but the directory says that it is empty", home,
               table->buckets.offset);
    } else if (is_bucket && pointed_at != 0) {
        if (is_low_part_of(pointed_at, table->buckets.offset)) {
            suspect_bytes_until(context, table->slots.offset);
        }
        report(context, RULE_TABLE_BUCKET_OFFSET, slot_offset(table, table->bucket_index),
               "the directory puts bucket %ju at offset %ju, but the next bucket is at %ju",
               table->bucket_index, pointed_at, table->buckets.offset);
    } else if (table->buckets.left < 8) {
        report(context, RULE_TABLE_BUCKET_OFFSET, slot_offset(table, table->bucket_index),
               "the directory puts bucket %ju at offset %ju, but the buckets ended at %ju",
               table->bucket_index, pointed_at, table->buckets.offset);
    } else {
        report(context, RULE_TABLE_BUCKET_SIZE, table->bucket_offset,
               "the bucket's items end at offset %ju, but no bucket or directory starts there",
               table->buckets.offset);
    }
}

static struct quoted show_key(const struct hash_table *table, struct reader key)
{
    if (table->keys == NAME_KEYS) {
        return quote(reader_bytes(key));
    }
    struct quoted shown;
    snprintf(shown.text, sizeof shown.text, "0x%016jx", read_u64(&key));
    return shown;
}

static int compare_keys(const void *left, const void *right)
{
    const struct reader *a = left;
    const struct reader *b = right;
    const int order = bytes_compare(reader_bytes(*a), reader_bytes(*b));
    return order != 0 ? order : compare_u64(a->offset, b->offset);
}

/* Equal keys share a bucket, so no table of all keys is needed. */
static void check_keys_differ(struct context *context, struct hash_table *table)
{
    if (table->bucket_has_twins) {
        LIST_SORT(&table->bucket_keys, compare_keys);
    }
    for (size_t i = 1; table->bucket_has_twins && i < table->bucket_keys.count; i++) {
        const struct reader *key = &table->bucket_keys.items[i];
        if (bytes_equal(reader_bytes(key[-1]), reader_bytes(*key))) {
            report(context, RULE_TABLE_DUPLICATE_KEY, key->offset,
                   "the key %s is already in the table, at offset %ju", show_key(table, *key).text,
                   key[-1].offset);
        }
    }
    table->bucket_keys.count = 0;
    table->bucket_marks = 0;
    table->bucket_has_twins = false;
}

static void finish_walk(struct context *context, struct hash_table *table)
{
    check_padding(context, table->buckets);
    if (table->items_seen != table->entry_count) {
        report(context, RULE_TABLE_ENTRY_COUNT, table->directory.offset + 8,
               "the table states %ju entries but holds %ju", table->entry_count, table->items_seen);
    }
    table->complete = true;
}

static bool enter_next_bucket(struct context *context, struct hash_table *table)
{
    check_keys_differ(context, table);
    const uint64_t pointed_at = next_used_slot(table);
    if (pointed_at == 0 && table->buckets.left < 8) {
        finish_walk(context, table);
        return false;
    }
    if (pointed_at != table->buckets.offset) {
        report_lost_bucket(context, table, pointed_at);
        return false;
    }

    table->bucket_offset = pointed_at;
    table->items_left = read_u16(&table->buckets);
    if (table->items_left == 0 || table->items_left > table->buckets.left / SMALLEST_ITEM) {
        report(context, RULE_TABLE_BUCKET_SIZE, pointed_at,
               "bucket %ju has %u items; expected at least 1, in the %zu bytes left",
               table->bucket_index, table->items_left, table->buckets.left);
        return false;
    }
    return true;
}

/* The walk will come to the same items, or else end at a fault before them. */
struct preview {
    struct reader buckets;
    size_t items_left;
};

static inline struct hash_item preview_item(struct preview *preview, enum hash_keys keys)
{
    if (preview->items_left == 0) {
        preview->items_left = read_u16(&preview->buckets);
    }
    preview->items_left--;
    return read_item(&preview->buckets, keys);
}

size_t hash_table_preview_data(const struct hash_table *table, struct bytes *data, size_t room)
{
    struct preview preview = {table->buckets, table->items_left};
    size_t count = 0;
    while (count < room && !preview.buckets.failed) {
        data[count++] = reader_bytes(preview_item(&preview, table->keys).data);
    }
    return count;
}

/* Hashes this item's name with those of the next ones. */
static void hash_ahead(struct hash_table *table, const struct hash_item *item)
{
    struct hashed_name *names = table->names_ahead;
    struct preview preview = {table->buckets, table->items_left};
    size_t count = 0;
    names[count++].name = reader_bytes(item->key);
    while (count < NAME_BATCH && !preview.buckets.failed) {
        names[count++].name = reader_bytes(preview_item(&preview, NAME_KEYS).key);
    }
    hash_names(names, count);
    table->names_hashed = count;
    table->names_taken = 0;
}

static uint64_t hash_of_key(struct hash_table *table, const struct hash_item *item)
{
    if (table->keys != NAME_KEYS) {
        struct reader key = item->key;
        return read_u64(&key);
    }
    if (table->names_taken == table->names_hashed) {
        hash_ahead(table, item);
    }
    return table->names_ahead[table->names_taken++].hash;
}

static void check_item_placement(struct context *context, struct hash_table *table,
                                 const struct hash_item *item)
{
    const uint64_t hash = hash_of_key(table, item);
    const uint64_t mark = UINT64_C(1) << (hash >> 58);
    table->bucket_has_twins |= (table->bucket_marks & mark) != 0;
    table->bucket_marks |= mark;
    const uint64_t home = hash & (table->bucket_count - 1);
    if (hash != item->hash) {
        report(context, RULE_TABLE_KEY_HASH, item->offset,
               "the stored hash is 0x%016jx, but the key %s hashes to 0x%016jx", item->hash,
               show_key(table, item->key).text, hash);
    } else if (home != table->bucket_index) {
        report(context, RULE_TABLE_WRONG_BUCKET, item->offset,
               "the key %s belongs in bucket %ju but is in bucket %ju",
               show_key(table, item->key).text, home, table->bucket_index);
    }
}

bool hash_table_next(struct context *context, struct hash_table *table, struct hash_item *item)
{
    if (table->items_left == 0 && !enter_next_bucket(context, table)) {
        return false;
    }
    const struct reader before = table->buckets;
    *item = read_item(&table->buckets, table->keys);
    if (before.left < SMALLEST_ITEM) {
        report(context, RULE_TABLE_BUCKET_SIZE, table->bucket_offset,
               "bucket %ju lacks %u of its items where the buckets end", table->bucket_index,
               table->items_left);
        return false;
    }
    if (table->buckets.failed) {
        const uint64_t size_at = item->key.failed ? item->key_size_at : item->data_size_at;
        struct reader size = reader_from(before, size_at - before.offset);
        report(context, RULE_TABLE_ITEM_SIZE, size_at,
               "the item's %s takes %ju bytes, but the buckets end %zu bytes after its start",
               item->key.failed ? "key" : "data", read_u64(&size), before.left);
        return false;
    }
    if (table->keys != NAME_KEYS && item->key.left != 8) {
        report(context, RULE_TABLE_ITEM_SIZE, item->key_size_at,
               "the item's key takes %zu bytes; expected 8", item->key.left);
        return false;
    }
    table->items_left--;
    table->items_seen++;
    reader_prefetch(reader_slice(before, PREFETCH_BYTES, before.left - table->buckets.left, 1));
    check_item_placement(context, table, item);
    return LIST_PUSH(&context->scratch, &table->bucket_keys, item->key);
}
