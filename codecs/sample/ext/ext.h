/* Decodes ExtBinary files, as LLVM's SampleProfileReaderExtBinary does: a table of sections, each
 * perhaps compressed.
 *
 * LLVM decodes in the order of the table, which is not that of the file. It passes over a section
 * of no bytes, flags and all, and so does everything here. */
#ifndef CODECS_SAMPLE_EXT_EXT_H
#define CODECS_SAMPLE_EXT_EXT_H

#include "codecs/sample/binary/binary.h"

enum ext_type {
    EXT_SUMMARY = 1,
    EXT_NAMES = 2,
    EXT_SYMBOLS = 3,
    EXT_OFFSETS = 4,
    EXT_METADATA = 5,
    EXT_CONTEXTS = 6,
    EXT_PROFILES = 32,
    EXT_COMPOSITE_PROFILES = 33
};

/* The low half of the flags is the same for all types. */
#define EXT_COMPRESSED UINT64_C(1)
#define EXT_FLAT UINT64_C(2)
#define EXT_OWN_FLAG(bit) (UINT64_C(1) << (32 + (bit)))
#define EXT_SUMMARY_PARTIAL EXT_OWN_FLAG(0)
#define EXT_SUMMARY_CONTEXTS EXT_OWN_FLAG(1)
#define EXT_SUMMARY_FS EXT_OWN_FLAG(2)
#define EXT_SUMMARY_PRE_INLINED EXT_OWN_FLAG(4)
#define EXT_SUMMARY_VTABLES EXT_OWN_FLAG(5)
#define EXT_NAMES_MD5 EXT_OWN_FLAG(0)
#define EXT_NAMES_FIXED_LENGTH EXT_OWN_FLAG(1)
#define EXT_NAMES_UNIQUE_SUFFIX EXT_OWN_FLAG(2)
#define EXT_NAMES_EYTZINGER EXT_OWN_FLAG(3)
#define EXT_SYMBOLS_MD5 EXT_OWN_FLAG(0)
#define EXT_OFFSETS_ORDERED EXT_OWN_FLAG(0)
#define EXT_OFFSETS_EYTZINGER EXT_OWN_FLAG(1)
#define EXT_METADATA_PROBES EXT_OWN_FLAG(0)
#define EXT_METADATA_ATTRIBUTES EXT_OWN_FLAG(1)

/* The fields of a table entry. */
enum { EXT_FLAGS_AT = 8, EXT_OFFSET_AT = 16, EXT_SIZE_AT = 24, EXT_ENTRY_SIZE = 32 };

struct ext_section {
    size_t index;
    uint64_t entry_offset;
    uint64_t type;
    uint64_t flags;
    uint64_t offset;
    uint64_t size;
    size_t place; /* how many sections with bytes precede it in the file */
    struct reader plain;
    const struct ext_section *partner; /* the offsets of profiles, and the reverse */
};

struct ext_file {
    struct ext_section *sections;
    struct ext_section **in_file_order;
    size_t section_count;

    /* NULL if absent. */
    const struct ext_section *summary;
    const struct ext_section *names;
    const struct ext_section *contexts;
    const struct ext_section *symbols;
    const struct ext_section *metadata;
    bool is_split;

    unsigned flags;
    struct sample_summary stated;
    struct sample_tables tables;
    struct sample_metadata_geometry metadata_geometry;
};

/* Reads the table, and proves that the sections fill the rest of the file. */
MUST_USE bool ext_take_table(struct context *context, struct ext_file *file);

/* Finds out which section does what, and proves that LLVM would meet them in a workable order. */
MUST_USE bool ext_assign_roles(struct context *context, struct ext_file *file);

/* Does both, inflates the sections, and decodes the summary, the names and the contexts. */
MUST_USE bool ext_open(struct context *context, struct ext_file *file);

struct fields ext_fields(struct context *context, const struct ext_section *section);

/* "unknown" for a type that is not in ext_type. */
const char *ext_type_name(uint64_t type);
MUST_USE bool ext_type_is_known(uint64_t type);

static inline void now_at_ext_entry(struct context *context, const struct ext_section *section)
{
    now_at_item(context, 0, "sections", section->index);
}

static inline enum sample_name_form ext_name_form(uint64_t flags)
{
    if (!(flags & EXT_NAMES_MD5)) {
        return NAMES_AS_STRINGS;
    }
    return flags & EXT_NAMES_FIXED_LENGTH ? NAMES_AS_WORDS : NAMES_AS_NUMBERS;
}

#endif
