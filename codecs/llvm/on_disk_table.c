#include "codecs/llvm/on_disk_table.h"

#include "codecs/fields/sections.h"
#include "codecs/report/escape.h"

#include <stdio.h>

enum { SMALLEST_ITEM = 24, DIRECTORY_HEADER_SIZE = 16, SLOT_SIZE = 8 };

/* digest_ahead hops from size to size, and would wait for memory at each. */
enum { PREFETCH_BYTES = 128 << 10 };

/* Those of the next items, which are made together. */
struct digests_ahead {
    batch_digest *digest;
    size_t count;
    size_t taken;
    uint64_t hashes[DIGEST_BATCH];
};

bool on_disk_table_digest(struct context *context, struct on_disk_table *table,
                          batch_digest *digest)
{
    table->digests = arena_alloc(context->arena, 1, sizeof *table->digests);
    if (table->digests) {
        table->digests->digest = digest;
    }
    return table->digests != NULL;
}

static bool is_power_of_2(uint64_t value)
{
    return value != 0 && (value & (value - 1)) == 0;
}

/* Fails `buckets` when the item does not fit. */
static inline void read_item(struct reader *buckets, enum table_keys keys, struct table_item *item)
{
    item->offset = buckets->offset;
    item->hash = read_u64(buckets);
    item->key_size_at = buckets->offset;
    const uint64_t key_size = keys == BARE_NUMBER_KEYS ? 8 : read_u64(buckets);
    item->data_size_at = buckets->offset;
    const uint64_t data_size = read_u64(buckets);
    reader_assign(&item->key, read_span(buckets, key_size));
    reader_assign(&item->data, read_span(buckets, data_size));
}

uint64_t on_disk_table_find_directory(struct reader buckets, enum table_keys keys)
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
            struct table_item item;
            read_item(&buckets, keys, &item);
        }
        items_seen += count;
    }
    return 0;
}

bool on_disk_table_directory_spans(struct reader from, uint64_t offset, uint64_t end)
{
    struct reader directory = reader_from(from, offset - from.offset);
    const uint64_t bucket_count = read_u64(&directory);
    read_u64(&directory);
    read_array(&directory, bucket_count, SLOT_SIZE);
    return !directory.failed && directory.offset == end;
}

bool on_disk_table_open(struct context *context, struct on_disk_table *table, struct reader buckets,
                        struct reader *file, uint64_t landmark, enum table_keys keys)
{
    *table = (struct on_disk_table){.keys = keys, .all_buckets = buckets, .buckets = buckets};
    struct reader whole = *file;
    struct reader counts;
    if (!take_fixed_section(context, file, "hash table's directory", DIRECTORY_HEADER_SIZE,
                            &counts)) {
        return false;
    }
    table->bucket_count = read_u64(&counts);
    table->entry_count = read_u64(&counts);
    if (!is_power_of_2(table->bucket_count)) {
        report(context, RULE_TABLE_BUCKET_COUNT, whole.offset,
               "the table has %" PRIu64 " buckets; expected a power of two", table->bucket_count);
        return false;
    }
    const struct section_claim slots = {"hash table's directory", table->bucket_count, SLOT_SIZE,
                                        whole.offset, landmark};
    if (!take_section(context, file, slots, &table->slots)) {
        return false;
    }
    table->directory = read_span(&whole, file->offset - whole.offset);
    return keys != NAME_KEYS || on_disk_table_digest(context, table, md5_batch);
}

static uint64_t slot_offset(const struct on_disk_table *table, uint64_t index)
{
    return table->directory.offset + DIRECTORY_HEADER_SIZE + index * SLOT_SIZE;
}

/* Which slots are used cannot be predicted, so they are sorted out without a branch. */
static void scan_slots(struct on_disk_table *table)
{
    struct reader slots = little_endian_copy(&table->slots);
    uint64_t used = 0;
    table->first_scanned = table->bucket_count - slots.left / SLOT_SIZE;
    for (unsigned i = 0; i < 64 && slots.left >= SLOT_SIZE; i++) {
        used |= (uint64_t)(read_u64(&slots) != 0) << i;
    }
    table->used_slots = used;
    reader_assign(&table->slots, slots);
}

static uint64_t slot_at(const struct on_disk_table *table, uint64_t index)
{
    struct reader slot = reader_from(table->directory, DIRECTORY_HEADER_SIZE + index * SLOT_SIZE);
    return read_u64(&slot);
}

/* The offset in the next slot that has one. After the last it is 0, in the last slot. */
static uint64_t next_used_slot(struct on_disk_table *table)
{
    while (table->used_slots == 0 && table->slots.left > 0) {
        scan_slots(table);
    }
    if (table->used_slots == 0) {
        table->bucket_index = table->bucket_count - 1;
        return 0;
    }
    table->bucket_index = table->first_scanned + (unsigned)__builtin_ctzll(table->used_slots);
    table->used_slots &= table->used_slots - 1;
    return slot_at(table, table->bucket_index);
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
static void report_lost_bucket(struct context *context, const struct on_disk_table *table,
                               uint64_t pointed_at)
{
    struct reader ahead = table->buckets;
    const uint16_t count = read_u16(&ahead);
    struct table_item first;
    read_item(&ahead, table->keys, &first);
    const uint64_t home = first.hash & (table->bucket_count - 1);
    const bool is_bucket = count > 0 && !ahead.failed;

    if (is_bucket && slot_at(table, home) == 0) {
        report(context, RULE_TABLE_BUCKET_OFFSET, slot_offset(table, home),
               "bucket %" PRIu64 " is at offset %" PRIu64
               ", but the directory says that it is empty",
               home, table->buckets.offset);
    } else if (is_bucket && pointed_at != 0) {
        const uint64_t end = is_low_part_of(pointed_at, table->buckets.offset)
                                 ? slot_offset(table, table->bucket_index + 1)
                                 : ONLY_THIS_FIELD;
        report_range(context, RULE_TABLE_BUCKET_OFFSET,
                     (struct suspects){slot_offset(table, table->bucket_index), end},
                     "the directory puts bucket %" PRIu64 " at offset %" PRIu64
                     ", but the next bucket is at %" PRIu64,
                     table->bucket_index, pointed_at, table->buckets.offset);
    } else if (table->buckets.left < 8) {
        report(context, RULE_TABLE_BUCKET_OFFSET, slot_offset(table, table->bucket_index),
               "the directory puts bucket %" PRIu64 " at offset %" PRIu64
               ", but the buckets ended at %" PRIu64,
               table->bucket_index, pointed_at, table->buckets.offset);
    } else {
        report(context, RULE_TABLE_BUCKET_SIZE, table->bucket_offset,
               "the bucket's items end at offset %" PRIu64
               ", but no bucket or directory starts there",
               table->buckets.offset);
    }
}

static struct quoted show_key(const struct on_disk_table *table, struct reader key)
{
    if (table->keys == NAME_KEYS) {
        return quote(reader_bytes(key));
    }
    struct quoted shown;
    snprintf(shown.text, sizeof shown.text, "0x%016" PRIx64, read_u64(&key));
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
static void check_keys_differ(struct context *context, struct on_disk_table *table)
{
    struct reader bucket =
        reader_from(table->all_buckets, table->bucket_offset - table->all_buckets.offset);
    table->bucket_keys.count = 0;
    for (uint16_t left = read_u16(&bucket); left > 0; left--) {
        struct table_item item;
        read_item(&bucket, table->keys, &item);
        (void)LIST_PUSH(context->arena, &table->bucket_keys, item.key);
    }
    LIST_SORT(&table->bucket_keys, compare_keys);
    for (size_t i = 1; i < table->bucket_keys.count; i++) {
        const struct reader *key = &table->bucket_keys.items[i];
        if (bytes_equal(reader_bytes(key[-1]), reader_bytes(*key))) {
            report(context, RULE_TABLE_DUPLICATE_KEY, key->offset,
                   "the key %s is already in the table, at offset %" PRIu64,
                   show_key(table, *key).text, key[-1].offset);
        }
    }
}

static void finish_walk(struct context *context, struct on_disk_table *table)
{
    check_padding(context, table->buckets);
    if (table->items_seen != table->entry_count) {
        report(context, RULE_TABLE_ENTRY_COUNT, table->directory.offset + 8,
               "the table states %" PRIu64 " entries but holds %" PRIu64, table->entry_count,
               table->items_seen);
    }
    table->complete = true;
}

static bool enter_next_bucket(struct context *context, struct on_disk_table *table)
{
    if (table->bucket_has_twins) {
        check_keys_differ(context, table);
    }
    table->bucket_marks = 0;
    table->bucket_has_twins = false;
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
               "bucket %" PRIu64 " has %u items; expected at least 1, in the %zu bytes left",
               table->bucket_index, table->items_left, table->buckets.left);
        return false;
    }
    return true;
}

static inline struct bytes digested_part(const struct table_item *item, enum table_keys keys)
{
    return reader_bytes(keys == NAME_KEYS ? item->key : item->data);
}

/* Digests this item and the next ones. The walk will come to the same items, or else end at a fault
 * before them. */
static void digest_ahead(struct on_disk_table *table, const struct table_item *item)
{
    struct bytes messages[DIGEST_BATCH];
    struct reader buckets = little_endian_copy(&table->buckets);
    size_t items_left = table->items_left;
    size_t count = 0;
    messages[count++] = digested_part(item, table->keys);
    while (count < DIGEST_BATCH && !buckets.failed) {
        if (items_left == 0) {
            items_left = read_u16(&buckets);
        }
        items_left--;
        struct table_item next;
        read_item(&buckets, table->keys, &next);
        messages[count++] = digested_part(&next, table->keys);
    }
    table->digests->digest(messages, count, table->digests->hashes);
    table->digests->count = count;
    table->digests->taken = 0;
}

static uint64_t digest_of(struct on_disk_table *table, const struct table_item *item)
{
    if (table->digests->taken == table->digests->count) {
        digest_ahead(table, item);
    }
    return table->digests->hashes[table->digests->taken++];
}

static void check_item_placement(struct context *context, struct on_disk_table *table,
                                 const struct table_item *item)
{
    const uint64_t hash = table->keys == NAME_KEYS ? item->digest : peek_u64_at(&item->key, 0);
    const uint64_t mark = UINT64_C(1) << (hash >> 58);
    table->bucket_has_twins |= (table->bucket_marks & mark) != 0;
    table->bucket_marks |= mark;
    const uint64_t home = hash & (table->bucket_count - 1);
    if (hash != item->hash) {
        report(context, RULE_TABLE_KEY_HASH, item->offset,
               "the stored hash is 0x%016" PRIx64 ", but the key %s hashes to 0x%016" PRIx64,
               item->hash, show_key(table, item->key).text, hash);
    } else if (home != table->bucket_index) {
        report(context, RULE_TABLE_WRONG_BUCKET, item->offset,
               "the key %s belongs in bucket %" PRIu64 " but is in bucket %" PRIu64,
               show_key(table, item->key).text, home, table->bucket_index);
    }
}

static void report_item_size(struct context *context, const struct on_disk_table *table)
{
    struct reader rest = table->buckets;
    struct table_item item;
    read_item(&rest, table->keys, &item);
    if (table->buckets.left < SMALLEST_ITEM) {
        report(context, RULE_TABLE_BUCKET_SIZE, table->bucket_offset,
               "bucket %" PRIu64 " lacks %u of its items where the buckets end",
               table->bucket_index, table->items_left);
    } else if (rest.failed) {
        const uint64_t size_at = item.key.failed ? item.key_size_at : item.data_size_at;
        struct reader size = reader_from(table->buckets, size_at - item.offset);
        report(context, RULE_TABLE_ITEM_SIZE, size_at,
               "the item's %s takes %" PRIu64
               " bytes, but the buckets end %zu bytes after its start",
               item.key.failed ? "key" : "data", read_u64(&size), table->buckets.left);
    } else {
        report(context, RULE_TABLE_ITEM_SIZE, item.key_size_at,
               "the item's key takes %zu bytes; expected 8", item.key.left);
    }
}

bool on_disk_table_next(struct context *context, struct on_disk_table *table,
                        struct table_item *item)
{
    if (table->items_left == 0 && !enter_next_bucket(context, table)) {
        return false;
    }
    struct reader rest = little_endian_copy(&table->buckets);
    read_item(&rest, table->keys, item);
    if (rest.failed || (table->keys != NAME_KEYS && item->key.left != 8)) {
        report_item_size(context, table);
        return false;
    }
    reader_prefetch(reader_slice(table->buckets, PREFETCH_BYTES, rest.offset - item->offset, 1));
    reader_assign(&table->buckets, rest);
    table->items_left--;
    table->items_seen++;
    if (!table->is_checked) {
        item->digest = table->digests ? digest_of(table, item) : 0;
        check_item_placement(context, table, item);
    }
    return true;
}
