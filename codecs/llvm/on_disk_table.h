/* LLVM's OnDiskIterableChainedHashTable: the non-empty buckets in index order, padding to 8, then a
 * directory of the bucket count, the entry count and one file offset per bucket. A bucket is a
 * 16-bit item count and its items; an item is its hash, key length, data length, key and data.
 *
 * LLVM iterates through the buckets but looks keys up through the directory. The walk here
 * proves that both ways lead to the same items. */
#ifndef CODECS_LLVM_ON_DISK_TABLE_H
#define CODECS_LLVM_ON_DISK_TABLE_H

#include "codecs/base/writer.h"
#include "codecs/digest/name_hash.h"
#include "codecs/report/context.h"

enum table_keys {
    NAME_KEYS,       /* hashed with name_hash */
    NUMBER_KEYS,     /* 8 bytes, which are their own hash */
    BARE_NUMBER_KEYS /* the same, but items have no key length */
};

struct table_item {
    uint64_t offset;
    uint64_t hash;
    struct reader key;
    struct reader data;
    uint64_t key_size_at;
    uint64_t data_size_at;
    uint64_t digest; /* see on_disk_table_digest */
};

struct on_disk_table {
    enum table_keys keys;
    uint64_t bucket_count;
    uint64_t entry_count;
    struct reader directory; /* whole, with its two counts */
    struct reader all_buckets;

    struct reader buckets; /* these and the following advance with the walk */
    struct reader slots;
    uint64_t used_slots; /* a bit for each that was scanned and is still to be taken */
    uint64_t first_scanned;
    uint64_t bucket_index;
    uint64_t bucket_offset;
    uint16_t items_left;
    uint64_t items_seen;
    LIST(struct reader) bucket_keys;
    uint64_t bucket_marks; /* a bit for the top of each key's hash */
    bool bucket_has_twins; /* two keys have the same bit, so they may be equal */
    struct digests_ahead *digests;
    bool is_checked; /* set by a caller that reads it again, so that no key is hashed twice */
    bool complete;   /* the walk reached the end without losing its way */
};

/* Walks the buckets at the start of `buckets` until it meets a directory that counts them, and
 * returns that directory's offset, or 0. It tells a wrong offset from a damaged table. */
uint64_t on_disk_table_find_directory(struct reader buckets, enum table_keys keys);

/* Whether a directory at `offset`, ahead of `from`, would end at `end`. */
MUST_USE bool on_disk_table_directory_spans(struct reader from, uint64_t offset, uint64_t end);

/* Takes the directory from `file`, which reaches to the end of the file. `buckets` ends where the
 * directory starts, and `landmark` is as in a section_claim. False, with a finding, when the
 * directory is malformed. */
MUST_USE bool on_disk_table_open(struct context *context, struct on_disk_table *table,
                                 struct reader buckets, struct reader *file, uint64_t landmark,
                                 enum table_keys keys);

/* The next item in file order. False at the end, and at a fault that hides the next item. */
MUST_USE bool on_disk_table_next(struct context *context, struct on_disk_table *table,
                                 struct table_item *item);

/* Has the walk give a digest for each item: of its key if that is a name, and else of its data. A
 * table of names has MD5 from the start. False when memory ran out. */
bool on_disk_table_digest(struct context *context, struct on_disk_table *table,
                          batch_digest *digest);

struct table_entry {
    uint64_t hash;
    struct bytes key; /* only for NAME_KEYS */
    size_t id;        /* for the caller to find the data by */
};

struct table_contents {
    const struct table_entry *entries;
    size_t entry_count;
    uint64_t bucket_count;
    bool sorts_buckets; /* by name; otherwise a bucket has its entries in the order given */
    void (*write_data)(struct writer *writer, const void *source, size_t id);
    const void *source;
    enum table_keys keys;
    /* Optional: told of an entry that is written soon, and of one that is written later. */
    void (*foresee_data)(const void *source, size_t soon, size_t later);
};

/* As many as LLVM gives that many entries. */
uint64_t on_disk_table_bucket_count(uint64_t entry_count);

/* Writes the whole table, and returns the offset of its directory. */
uint64_t on_disk_table_write(struct context *context, struct writer *writer,
                             const struct table_contents *contents);

#endif
