/* The tables that the items of a binary profile refer to, and the summary beside them. */
#ifndef CODECS_SAMPLE_TABLES_H
#define CODECS_SAMPLE_TABLES_H

#include "codecs/llvm/expansion.h"
#include "codecs/sample/item.h"

/* One step of a calling context: a function, and where it calls the next. */
struct sample_frame {
    uint64_t name;
    struct sample_location location;
};

struct sample_frames {
    const struct sample_frame *items; /* outermost first */
    size_t count;
};

/* What the name of a function item stands for. */
enum sample_key_form {
    KEY_IS_NAME,
    KEY_IS_CONTEXT_INDEX,
    KEY_MAY_SPELL_CONTEXT /* text, and ExtBinary from LLVM 12 and 13 */
};

struct sample_tables {
    /* A hash is kept as its 8 bytes, big-endian, so that it sorts and compares like a name. */
    LIST(struct bytes) names;
    /* For a check, whose every look at a name would miss the cache: see usual_name_size. */
    LIST(uint8_t) usual_sizes;
    bool hashed;
    bool has_mentions; /* each use of a name has an entry of its own */
    bool names_rise;   /* as LLVM sorts them, which shows that none repeats */
    LIST(struct sample_frames) contexts;
    enum sample_key_form key_form;
};

/* 0 if only the name itself can tell: one that is empty, long or in brackets. */
static inline size_t usual_name_size(const struct sample_tables *tables, size_t index)
{
    return index < tables->usual_sizes.count ? tables->usual_sizes.items[index] : 0;
}

static inline uint64_t sample_stored_hash(struct bytes name)
{
    struct reader reader = reader_over(name, 0);
    reader.big_endian = true;
    return read_u64(&reader);
}

/* The reverse. Empty when memory ran out. */
static inline struct bytes sample_store_hash(struct arena *arena, uint64_t hash)
{
    uint8_t *stored = arena_alloc(arena, 8, 1);
    for (size_t i = 0; stored && i < 8; i++) {
        stored[i] = (uint8_t)(hash >> (56 - 8 * i));
    }
    return stored ? (struct bytes){stored, 8} : BYTES("");
}

static inline size_t sample_key_count(const struct sample_tables *tables)
{
    return tables->key_form == KEY_IS_CONTEXT_INDEX ? tables->contexts.count : tables->names.count;
}

static inline uint64_t sample_frame_expansion(const struct sample_tables *tables,
                                              const struct sample_frame *frame)
{
    return EXPANSION_OF_FRAME +
           EXPANSION_OF_NAME_BYTE * (uint64_t)tables->names.items[frame->name].size;
}

enum sample_summary_field {
    SAMPLE_TOTAL_COUNT,
    SAMPLE_MAX_COUNT,
    SAMPLE_MAX_FUNCTION_COUNT,
    SAMPLE_NUM_COUNTS,
    SAMPLE_NUM_FUNCTIONS,
    SAMPLE_SUMMARY_FIELD_COUNT
};

/* The `lines` hottest lines, none colder than `min_count`, make up `share` millionths of the sum.
 */
struct sample_cutoff {
    uint64_t share;
    uint64_t min_count;
    uint64_t lines;
    uint64_t offset;
    uint64_t end;
};

struct sample_summary {
    uint64_t fields[SAMPLE_SUMMARY_FIELD_COUNT];
    uint64_t offsets[SAMPLE_SUMMARY_FIELD_COUNT];
    uint64_t cutoff_count_offset;
    LIST(struct sample_cutoff) cutoffs;
};

/* For messages. */
extern const char *const sample_summary_field_names[SAMPLE_SUMMARY_FIELD_COUNT];

#endif
