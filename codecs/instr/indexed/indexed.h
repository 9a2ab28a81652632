/* Decodes .profdata files into views, as LLVM's IndexedInstrProfReader does:
 *
 *     if (indexed_take_header(context, &file) && indexed_find_table(context, &file)) {
 *         while (indexed_next_name(context, &file, &item))
 *             while (indexed_next_record(context, &file, &item, &record))
 *         indexed_take_tail(context, &file, &tail);
 *     }
 */
#ifndef CODECS_INSTR_INDEXED_INDEXED_H
#define CODECS_INSTR_INDEXED_INDEXED_H

#include "codecs/instr/flags.h"
#include "codecs/instr/values.h"
#include "codecs/llvm/on_disk_table.h"

#define INDEXED_MAGIC UINT64_C(0x8169666f72706cff)

/* Each is 8 bytes. A version has those before some point in the list. */
enum indexed_field {
    INDEXED_MAGIC_FIELD,
    INDEXED_VERSION,
    INDEXED_MAX_FUNCTION_COUNT, /* 0 once there is a summary */
    INDEXED_HASH_TYPE,
    INDEXED_HASH_OFFSET,
    INDEXED_MEMPROF_OFFSET,
    INDEXED_BINARY_IDS_OFFSET,
    INDEXED_TRACES_OFFSET,
    INDEXED_VTABLE_NAMES_OFFSET,
    INDEXED_FIELD_COUNT
};

/* The first version with each part. */
enum {
    INDEXED_COUNTER_COUNT_SINCE = 2,
    INDEXED_VALUES_SINCE = 3,
    INDEXED_SUMMARY_SINCE = 4,
    INDEXED_MEMPROF_SINCE = 8,
    INDEXED_BINARY_IDS_SINCE = 9,
    INDEXED_TRACES_SINCE = 10,
    INDEXED_BITMAP_SINCE = 11,
    INDEXED_VTABLE_NAMES_SINCE = 12,
    INDEXED_PACKED_BITS_SINCE = 14
};

enum summary_field {
    SUMMARY_TOTAL_NUM_FUNCTIONS,
    SUMMARY_TOTAL_NUM_BLOCKS,
    SUMMARY_MAX_FUNCTION_COUNT,
    SUMMARY_MAX_BLOCK_COUNT,
    SUMMARY_MAX_INTERNAL_BLOCK_COUNT,
    SUMMARY_TOTAL_BLOCK_COUNT,
    SUMMARY_FIELD_COUNT
};

enum { SUMMARY_PLAIN, SUMMARY_CONTEXT_SENSITIVE, MAX_SUMMARIES };

/* An entry is a cutoff, a minimum count and a number of counters. */
enum { SUMMARY_ENTRY_WORDS = 3, SUMMARY_ENTRY_SIZE = 8 * SUMMARY_ENTRY_WORDS };

struct summary_view {
    const char *key;
    uint64_t offset;
    struct reader fields;
    struct reader entries;
};

struct indexed_file {
    uint32_t version;
    uint64_t flags;
    uint64_t header[INDEXED_FIELD_COUNT]; /* 0 where the version has no such field */
    struct summary_view summaries[MAX_SUMMARIES];
    size_t summary_count;
    struct on_disk_table table;
    uint64_t names_read;
    uint64_t records_read; /* under the current name */
    struct reader rest;    /* after what has been found so far */
};

struct indexed_record {
    uint64_t offset;
    uint64_t hash;
    struct reader counters;
    struct reader bitmap;
    size_t bitmap_item_size; /* early versions spend 8 bytes on each byte */
    struct reader uniformity;
    bool has_values;
    struct value_block values; /* set only if it has any */
};

struct trace_view {
    uint64_t weight;
    struct reader name_hashes;
};

/* The sections after the hash table. Those that the file lacks are empty. */
struct indexed_tail {
    struct reader memprof;
    struct reader binary_ids;
    struct reader vtable_names;
    uint64_t traces_offset;
    uint64_t trace_stream_size;
    LIST(struct trace_view) traces;
};

size_t indexed_field_count(uint32_t version);
uint64_t indexed_possible_flags(uint32_t version);

static inline uint64_t indexed_field_offset(enum indexed_field field)
{
    return 8 * (uint64_t)field;
}

/* Whether a file of this version and these flags has the section that a header field locates. */
MUST_USE bool indexed_has_section(uint32_t version, uint64_t flags, enum indexed_field field);

enum likeness indexed_detect(struct bytes file);

/* Reads the version and the flags, which say how to read the rest. */
MUST_USE bool indexed_take_header(struct context *context, struct indexed_file *file);

/* Then finds the summaries and the hash table. */
MUST_USE bool indexed_find_table(struct context *context, struct indexed_file *file);

/* Each returns false at the end, and at a fault that hides what comes next. After a fault,
 * indexed_next_record leaves the item's data failed. */
MUST_USE bool indexed_next_name(struct context *context, struct indexed_file *file,
                                struct table_item *item);
MUST_USE bool indexed_next_record(struct context *context, struct indexed_file *file,
                                  struct table_item *item, struct indexed_record *record);

/* Takes all that follows the hash table. After a fault, `tail` has the sections before it. */
MUST_USE bool indexed_take_tail(struct context *context, const struct indexed_file *file,
                                struct indexed_tail *tail);

#endif
