/* Where a raw profile keeps its fields and sections. Each is listed once, in file order, with the
 * versions that have it; offsets follow from the version and the pointer width. The names are
 * those of RawInstrProf::Header and of RawInstrProf::ProfileData, which is called a record here. */
#ifndef CODECS_INSTR_RAW_GEOMETRY_H
#define CODECS_INSTR_RAW_GEOMETRY_H

#include "codecs/base/arena.h"
#include "codecs/instr/flags.h"

#define RAW_MAGIC_64 UINT64_C(0xff6c70726f667281)
#define RAW_MAGIC_32 UINT64_C(0xff6c70726f665281)

enum raw_header_field {
    HEADER_MAGIC,
    HEADER_VERSION,
    HEADER_BINARY_IDS_SIZE,
    HEADER_NUM_DATA,
    HEADER_PADDING_BEFORE_COUNTERS,
    HEADER_NUM_COUNTERS,
    HEADER_PADDING_AFTER_COUNTERS,
    HEADER_NUM_BITMAP_BYTES,
    HEADER_PADDING_AFTER_BITMAP,
    HEADER_NUM_UNIFORM_COUNTERS,
    HEADER_PADDING_AFTER_UNIFORM,
    HEADER_UNIFORM_DELTA,
    HEADER_NAMES_SIZE,
    HEADER_COUNTERS_DELTA,
    HEADER_BITMAP_DELTA,
    HEADER_NAMES_DELTA,
    HEADER_NUM_VTABLES,
    HEADER_VNAMES_SIZE,
    HEADER_VALUE_KIND_LAST,
    HEADER_VALUE_DATA_SIZE,
    HEADER_VALUE_DATA_DELTA,
    HEADER_FIELD_COUNT
};

enum raw_record_field {
    RECORD_NAME_SIZE,
    RECORD_EARLY_NUM_COUNTERS, /* where versions 1 and 2 keep it */
    RECORD_NAME_REF,
    RECORD_FUNC_HASH,
    RECORD_NAME_PTR,
    RECORD_COUNTER_PTR,
    RECORD_UNIFORM_COUNTER_PTR,
    RECORD_BITMAP_PTR,
    RECORD_FUNCTION_POINTER,
    RECORD_VALUES,
    RECORD_NUM_COUNTERS,
    RECORD_CALL_SITES, /* the site counts are in the order of enum value_kind */
    RECORD_MEMORY_SITES,
    RECORD_VTABLE_SITES,
    RECORD_WAVE_SIZE,
    RECORD_NUM_BITMAP_BYTES,
    RECORD_FIELD_COUNT
};

struct raw_field {
    uint8_t width; /* 0 for a pointer */
    uint8_t since;
    uint8_t until;          /* 0 if current */
    const char *layout_key; /* set if the content does not determine the field */
};

extern const struct raw_field raw_header_fields[HEADER_FIELD_COUNT];
extern const struct raw_field raw_record_fields[RECORD_FIELD_COUNT];

enum raw_section {
    RAW_BINARY_IDS,
    RAW_RECORDS,
    RAW_COUNTERS,
    RAW_BITMAP,
    RAW_UNIFORM,
    RAW_NAMES,
    RAW_VTABLES,
    RAW_VTABLE_NAMES,
    RAW_SECTION_COUNT
};

/* No padding field can be the magic, so that value means "none". */
#define NO_PADDING_FIELD HEADER_MAGIC

struct raw_section_spec {
    const char *name;
    const char *key;
    enum raw_header_field count;
    enum raw_header_field padding;
};

extern const struct raw_section_spec raw_sections[RAW_SECTION_COUNT];

/* A field that the version lacks has width 0. */
struct field_place {
    uint8_t offset;
    uint8_t width;
    /* It is also some bits of a 64-bit word inside the structure, which needs no branch to read. */
    uint8_t word_offset;
    uint8_t shift;
    uint64_t mask;
};

struct raw_geometry {
    uint32_t version;
    uint8_t pointer_size;
    bool big_endian;
    size_t header_size;
    size_t record_size;
    size_t vtable_size;
    struct field_place header[HEADER_FIELD_COUNT];
    struct field_place record[RECORD_FIELD_COUNT];
    enum raw_record_field counter_count_field;
    bool has_name_pointers;
    bool has_relative_pointers;
};

struct raw_geometry raw_geometry_of(uint32_t version, uint8_t pointer_size, bool big_endian);

/* For some records in a row: the bits that all runs of a program have alike. */
struct bytes raw_steady_record_mask(struct arena *arena, const struct raw_geometry *geometry);

static inline uint64_t raw_magic(const struct raw_geometry *geometry)
{
    return geometry->pointer_size == 8 ? RAW_MAGIC_64 : RAW_MAGIC_32;
}

/* The size of one of the items that the header counts for a section. */
static inline size_t raw_item_size(const struct raw_geometry *geometry,
                                   const uint64_t header[HEADER_FIELD_COUNT],
                                   enum raw_section section)
{
    switch (section) {
    case RAW_RECORDS:
        return geometry->record_size;
    case RAW_COUNTERS:
        return header[HEADER_VERSION] & FLAG_BYTE_COVERAGE ? 1 : 8;
    case RAW_UNIFORM:
        return 8;
    case RAW_VTABLES:
        return geometry->vtable_size;
    default:
        return 1;
    }
}

uint64_t raw_padding_after(const struct raw_geometry *geometry,
                           const uint64_t header[HEADER_FIELD_COUNT], enum raw_section section);

/* How a record points into a section. */
struct raw_reference {
    enum raw_record_field pointer;
    enum raw_header_field delta;
};

/* For the counters, bitmap, uniform counters and names. */
static inline struct raw_reference raw_reference_to(enum raw_section section)
{
    switch (section) {
    case RAW_COUNTERS:
        return (struct raw_reference){RECORD_COUNTER_PTR, HEADER_COUNTERS_DELTA};
    case RAW_BITMAP:
        return (struct raw_reference){RECORD_BITMAP_PTR, HEADER_BITMAP_DELTA};
    case RAW_UNIFORM:
        return (struct raw_reference){RECORD_UNIFORM_COUNTER_PTR, HEADER_UNIFORM_DELTA};
    default:
        return (struct raw_reference){RECORD_NAME_PTR, HEADER_NAMES_DELTA};
    }
}

/* Where in a section the data of record number `index` starts. LLVM computes this in 64 bits for
 * 32-bit profiles too, so a sum that is right only modulo 2^32 is wrong. No linker produces one. */
static inline uint64_t raw_locate(const struct raw_geometry *geometry,
                                  const uint64_t header[HEADER_FIELD_COUNT],
                                  const uint64_t record[RECORD_FIELD_COUNT], uint64_t index,
                                  enum raw_section section)
{
    const struct raw_reference reference = raw_reference_to(section);
    const uint64_t distance = record[reference.pointer] - header[reference.delta];
    if (geometry->has_relative_pointers) {
        return distance + index * geometry->record_size;
    }
    /* The readers of these versions divide to get a counter's index. */
    return section == RAW_COUNTERS ? distance - distance % 8 : distance;
}

#endif
