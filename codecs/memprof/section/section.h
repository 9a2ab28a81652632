/* Decodes the MemProf section of an indexed profile into views, as LLVM's IndexedMemProfReader
 * does. Its offsets count from the start
 * of the file.
 *
 *     V0, V1  records with their frame ids inline; a table of frames
 *     V2      records that name a call stack; tables of frames and of call stacks
 *     V3      arrays of frames and of call stacks; records that index the second
 *     V4      the same with a summary, callees and a data-access profile */
#ifndef CODECS_MEMPROF_SECTION_SECTION_H
#define CODECS_MEMPROF_SECTION_SECTION_H

#include "codecs/llvm/on_disk_table.h"
#include "codecs/memprof/content.h"
#include "codecs/memprof/mib.h"

enum { FRAME_SIZE = 17, RADIX_WORD_SIZE = 4, SUMMARY_FIELDS = 6 };

/* How a site names its call stack. */
enum stack_form { INLINE_FRAME_IDS, STACK_ID, RADIX_INDEX };

static inline enum stack_form stack_form_of(uint32_t version)
{
    if (version <= 1) {
        return INLINE_FRAME_IDS;
    }
    return version == 2 ? STACK_ID : RADIX_INDEX;
}

static inline bool has_callees(uint32_t version)
{
    return version >= 4;
}

/* None for a version that is not known. */
release_set memprof_version_readers(uint32_t version);

/* Parts that the version lacks are empty. */
struct memprof_section {
    uint32_t version;
    struct reader summary; /* its 64-bit fields */
    struct mib_schema schema;
    uint64_t schema_offset;
    struct on_disk_table records;
    struct on_disk_table frames;
    struct on_disk_table stacks;
    struct reader frame_array;
    struct reader radix_array;
    bool has_data_access;
    struct reader data_access;
};

/* Finds the parts, which must fill `bytes`. False, with a finding, when they do not. */
MUST_USE bool memprof_open_section(struct context *context, struct reader bytes,
                                   struct memprof_section *section);

static inline struct frame read_frame(struct reader *from)
{
    struct frame frame;
    frame.guid = read_u64(from);
    frame.line_offset = read_u32(from);
    frame.column = read_u32(from);
    frame.is_inline = read_u8(from);
    return frame;
}

struct site_view {
    bool is_alloc;
    uint64_t stack_offset;
    uint64_t stack;          /* an id or an index */
    struct reader frame_ids; /* or the stack itself, leaf first */
    struct reader mib;
    struct reader callees;
};

/* Walks one record: its allocation sites, then its call sites. */
struct site_cursor {
    struct reader rest;
    uint64_t size_offset;
    int lists_started;
    uint64_t count;
    uint64_t count_offset;
    uint64_t taken;
};

static inline struct site_cursor sites_of(const struct table_item *record)
{
    return (struct site_cursor){.rest = record->data, .size_offset = record->data_size_at};
}

/* False after the last site, and with a finding when the record is malformed. */
MUST_USE bool memprof_next_site(struct context *context, const struct memprof_section *section,
                                struct site_cursor *cursor, struct site_view *site);

#endif
