/* Decodes .profraw files into views, as LLVM's RawInstrProfReader does. A file is one or more
 * profiles:
 *
 *     if (raw_open(context, &file))
 *         while (raw_next_profile(context, &file, &profile) &&
 *                raw_find_sections(context, &profile))
 *             while (raw_next_record(context, &profile, &record))
 *
 * Only the records tell where a profile ends, so take them all before the next profile. */
#ifndef CODECS_INSTR_RAW_RAW_H
#define CODECS_INSTR_RAW_RAW_H

#include "codecs/instr/binary_ids.h"
#include "codecs/instr/flags.h"
#include "codecs/instr/raw/geometry.h"
#include "codecs/instr/values.h"

enum { RAW_TIMESTAMP_SIZE = 8 };

#define RAW_LARGEST_COUNT (UINT64_C(1) << 56)

static inline uint64_t raw_timestamp_slots(uint64_t flags)
{
    const uint64_t slots = flags & FLAG_BYTE_COVERAGE ? RAW_TIMESTAMP_SIZE : 1;
    return flags & FLAG_TEMPORAL ? slots : 0;
}

static inline bool raw_has_run(uint64_t timestamp)
{
    return timestamp != 0 && timestamp != UINT64_MAX;
}

struct raw_file {
    struct raw_geometry geometry;
    struct reader rest; /* failed once a fault hides where things go on */
    uint64_t profile_count;
};

struct raw_profile {
    struct raw_file *file;
    uint64_t offset;
    uint64_t flags;
    uint64_t header[HEADER_FIELD_COUNT]; /* 0 where the version has no such field */
    struct reader sections[RAW_SECTION_COUNT];
    struct reader paddings[RAW_SECTION_COUNT]; /* after each section */
    uint64_t values_offset;
    uint64_t records_read;
    bool values_missing;
    size_t zeros_after; /* known after the last record */
};

struct raw_record {
    uint64_t offset;
    uint64_t index;
    uint64_t field[RECORD_FIELD_COUNT];
    /* What the record points at, from the counters to the names. Empty where it has none, or after
     * a finding. */
    struct reader data[RAW_SECTION_COUNT];
    uint64_t timestamp;
    struct reader counters; /* without the timestamp */
    bool has_values;
    struct value_block values; /* set only if it has any */
};

struct raw_vtable {
    uint64_t offset;
    uint64_t name_hash;
    uint64_t address;
    uint32_t size;
};

enum likeness instr_raw_detect(struct bytes file);

/* Each returns false at the end, and at a fault that hides what comes next. */
MUST_USE bool raw_open(struct context *context, struct raw_file *file);
MUST_USE bool raw_next_profile(struct context *context, struct raw_file *file,
                               struct raw_profile *profile);
bool raw_find_sections(struct context *context, struct raw_profile *profile);
MUST_USE bool raw_next_record(struct context *context, struct raw_profile *profile,
                              struct raw_record *record);

/* Takes the next profile and its sections, for a file that may be cut. False unless it is whole up
 * to the end of its names. */
MUST_USE bool raw_next_named_profile(struct context *context, struct raw_file *file,
                                     struct raw_profile *profile);

/* Whether raw_find_sections found all of the section. */
static inline bool raw_has_section(const struct raw_profile *profile, enum raw_section section)
{
    return profile->sections[section].offset > 0 && !profile->sections[section].failed;
}

/* In place of raw_next_record, for a caller that knows which records have value sites. It must take
 * all of those in order, and then call raw_finish_profile. Of `record`, only the offset, the
 * numbers of sites and the values are set. */
void raw_take_values(struct context *context, struct raw_profile *profile, uint64_t index,
                     struct raw_record *record);

/* The part of raw_next_profile that does not ask whether the profile goes with those before it. */
MUST_USE bool raw_take_header(struct context *context, struct raw_file *file,
                              struct raw_profile *profile);

struct module_text {
    char text[MESSAGE_SIZE / 4 + 2 * NAME_ROOM];
};

/* The build id and a few functions of the profile that starts here, whatever its version, as the
 * end of a message. Empty if it cannot be read. */
struct module_text raw_describe_module(struct context *context, struct reader start);

/* Ends a profile after its last record; raw_next_record calls it. */
void raw_finish_profile(struct context *context, struct raw_profile *profile);

/* The profile's vtables in file order. NULL when memory ran out. */
struct raw_vtable *raw_read_vtables(struct arena *arena, const struct raw_profile *profile);

/* By address, then in file order. */
void raw_sort_vtables(struct raw_vtable *vtables, size_t count);

/* Whether the records and names stayed in the binary. */
MUST_USE bool raw_is_correlated(const uint64_t header[HEADER_FIELD_COUNT]);

static inline enum id_padding raw_id_padding(const struct raw_geometry *geometry)
{
    return geometry->version == 7 ? IDS_UNPADDED : IDS_PADDED;
}

static inline uint64_t raw_header_offset(const struct raw_profile *profile,
                                         enum raw_header_field field)
{
    return profile->offset + profile->file->geometry.header[field].offset;
}

static inline uint64_t raw_record_offset(const struct raw_profile *profile,
                                         const struct raw_record *record,
                                         enum raw_record_field field)
{
    return record->offset + profile->file->geometry.record[field].offset;
}

static inline uint64_t raw_read_field(struct reader structure, const struct field_place *place)
{
    return peek_u64_at(&structure, place->word_offset) >> place->shift & place->mask;
}

static inline void raw_read_each_field(struct reader structure, const struct field_place *places,
                                       size_t count, uint64_t *values)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        values[i] = raw_read_field(structure, &places[i]);
    }
}

/* Reads a structure whose fields are at `places`. The first branch is the usual one. In it the
 * compiler drops each field's tests of the byte order and the bounds, which are half of the work.
 */
static inline void raw_read_fields(struct reader structure, const struct field_place *places,
                                   size_t count, uint64_t *values)
{
    enum { REACH = UINT8_MAX + 8 };
    if (!structure.big_endian && structure.left >= REACH) {
        raw_read_each_field(
            reader_over(bytes_prefix(reader_bytes(structure), REACH), structure.offset), places,
            count, values);
    } else {
        raw_read_each_field(structure, places, count, values);
    }
}

/* Of all kinds together. */
static inline uint64_t raw_value_site_count(const struct raw_record *record)
{
    return record->field[RECORD_CALL_SITES] + record->field[RECORD_MEMORY_SITES] +
           record->field[RECORD_VTABLE_SITES];
}

/* A field of one of the profile's records; 0 past the last. */
static inline uint64_t raw_field_of_record(const struct raw_profile *profile, uint64_t index,
                                           enum raw_record_field field)
{
    const struct raw_geometry *geometry = &profile->file->geometry;
    return index < profile->header[HEADER_NUM_DATA]
               ? raw_read_field(
                     reader_from(profile->sections[RAW_RECORDS], index * geometry->record_size),
                     &geometry->record[field])
               : 0;
}

#endif
