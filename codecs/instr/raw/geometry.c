#include "codecs/instr/raw/geometry.h"

enum { POINTER = 0, CURRENT = 0 };

const struct raw_field raw_header_fields[HEADER_FIELD_COUNT] = {
    [HEADER_MAGIC] = {8, 1, CURRENT, NULL},
    [HEADER_VERSION] = {8, 1, CURRENT, "version_word"},
    [HEADER_BINARY_IDS_SIZE] = {8, 7, CURRENT, NULL},
    [HEADER_NUM_DATA] = {8, 1, CURRENT, NULL},
    [HEADER_PADDING_BEFORE_COUNTERS] = {8, 5, CURRENT, "padding_before_counters"},
    [HEADER_NUM_COUNTERS] = {8, 1, CURRENT, "counter_count"},
    [HEADER_PADDING_AFTER_COUNTERS] = {8, 5, CURRENT, "padding_after_counters"},
    [HEADER_NUM_BITMAP_BYTES] = {8, 9, CURRENT, "bitmap_size"},
    [HEADER_PADDING_AFTER_BITMAP] = {8, 9, CURRENT, "padding_after_bitmap"},
    [HEADER_NUM_UNIFORM_COUNTERS] = {8, 11, CURRENT, "uniform_count"},
    [HEADER_PADDING_AFTER_UNIFORM] = {8, 11, CURRENT, "padding_after_uniform"},
    [HEADER_UNIFORM_DELTA] = {8, 11, CURRENT, "uniform_delta"},
    [HEADER_NAMES_SIZE] = {8, 1, CURRENT, NULL},
    [HEADER_COUNTERS_DELTA] = {8, 1, CURRENT, "counters_delta"},
    [HEADER_BITMAP_DELTA] = {8, 9, CURRENT, "bitmap_delta"},
    [HEADER_NAMES_DELTA] = {8, 1, CURRENT, "names_delta"},
    [HEADER_NUM_VTABLES] = {8, 10, CURRENT, NULL},
    [HEADER_VNAMES_SIZE] = {8, 10, CURRENT, NULL},
    [HEADER_VALUE_KIND_LAST] = {8, 2, CURRENT, "value_kind_last"},
    [HEADER_VALUE_DATA_SIZE] = {8, 2, 2, NULL},
    [HEADER_VALUE_DATA_DELTA] = {8, 2, 2, "values_delta"},
};

const struct raw_field raw_record_fields[RECORD_FIELD_COUNT] = {
    [RECORD_NAME_SIZE] = {4, 1, 2, NULL},
    [RECORD_EARLY_NUM_COUNTERS] = {4, 1, 2, NULL},
    [RECORD_NAME_REF] = {8, 4, CURRENT, NULL},
    [RECORD_FUNC_HASH] = {8, 1, CURRENT, NULL},
    [RECORD_NAME_PTR] = {POINTER, 1, 2, "name_pointer"},
    [RECORD_COUNTER_PTR] = {POINTER, 1, CURRENT, "counter_pointer"},
    [RECORD_UNIFORM_COUNTER_PTR] = {POINTER, 11, CURRENT, "uniform_pointer"},
    [RECORD_BITMAP_PTR] = {POINTER, 9, CURRENT, "bitmap_pointer"},
    [RECORD_FUNCTION_POINTER] = {POINTER, 2, CURRENT, "function_pointer"},
    [RECORD_VALUES] = {POINTER, 2, CURRENT, "values_pointer"},
    [RECORD_NUM_COUNTERS] = {4, 4, CURRENT, NULL},
    [RECORD_CALL_SITES] = {2, 2, CURRENT, "call_sites"},
    [RECORD_MEMORY_SITES] = {2, 4, CURRENT, "memory_sites"},
    [RECORD_VTABLE_SITES] = {2, 10, CURRENT, "vtable_sites"},
    [RECORD_WAVE_SIZE] = {2, 11, CURRENT, NULL},
    [RECORD_NUM_BITMAP_BYTES] = {4, 9, CURRENT, NULL},
};

const struct raw_section_spec raw_sections[RAW_SECTION_COUNT] = {
    [RAW_BINARY_IDS] = {"binary ids", "binary_ids", HEADER_BINARY_IDS_SIZE, NO_PADDING_FIELD},
    [RAW_RECORDS] = {"records", "records", HEADER_NUM_DATA, HEADER_PADDING_BEFORE_COUNTERS},
    [RAW_COUNTERS] = {"counters", "counters", HEADER_NUM_COUNTERS, HEADER_PADDING_AFTER_COUNTERS},
    [RAW_BITMAP] = {"bitmap", "bitmap", HEADER_NUM_BITMAP_BYTES, HEADER_PADDING_AFTER_BITMAP},
    [RAW_UNIFORM] = {"uniform counters", "uniform_counters", HEADER_NUM_UNIFORM_COUNTERS,
                     HEADER_PADDING_AFTER_UNIFORM},
    [RAW_NAMES] = {"names", "names", HEADER_NAMES_SIZE, NO_PADDING_FIELD},
    [RAW_VTABLES] = {"vtables", "vtables", HEADER_NUM_VTABLES, NO_PADDING_FIELD},
    [RAW_VTABLE_NAMES] = {"vtable names", "vtable_names", HEADER_VNAMES_SIZE, NO_PADDING_FIELD},
};

static struct field_place place_at(const struct raw_geometry *geometry, size_t offset,
                                   uint8_t width)
{
    const size_t before = offset % 8;
    return (struct field_place){
        .offset = (uint8_t)offset,
        .width = width,
        .word_offset = (uint8_t)(offset - before),
        .shift = (uint8_t)(8 * (geometry->big_endian ? 8 - before - width : before)),
        .mask = UINT64_MAX >> (64 - 8 * width)};
}

/* Lays fields out as a C compiler does, and returns the size of the structure. */
static size_t place_fields(const struct raw_geometry *geometry, const struct raw_field *fields,
                           size_t count, struct field_place *places)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        const struct raw_field *field = &fields[i];
        if (geometry->version >= field->since &&
            (field->until == CURRENT || geometry->version <= field->until)) {
            const uint8_t width = field->width == POINTER ? geometry->pointer_size : field->width;
            size += (width - size % width) % width;
            places[i] = place_at(geometry, size, width);
            size += width;
        }
    }
    return size + (size_t)padding_to_8(size);
}

struct raw_geometry raw_geometry_of(uint32_t version, uint8_t pointer_size, bool big_endian)
{
    struct raw_geometry geometry = {
        .version = version,
        .pointer_size = pointer_size,
        .big_endian = big_endian,
        .vtable_size = 8 + 2 * (size_t)pointer_size,
        .has_relative_pointers = version >= 8,
    };
    geometry.header_size =
        place_fields(&geometry, raw_header_fields, HEADER_FIELD_COUNT, geometry.header);
    geometry.record_size =
        place_fields(&geometry, raw_record_fields, RECORD_FIELD_COUNT, geometry.record);
    geometry.has_name_pointers = geometry.record[RECORD_NAME_PTR].width > 0;
    geometry.counter_count_field = geometry.record[RECORD_NUM_COUNTERS].width > 0
                                       ? RECORD_NUM_COUNTERS
                                       : RECORD_EARLY_NUM_COUNTERS;
    return geometry;
}

uint64_t raw_padding_after(const struct raw_geometry *geometry,
                           const uint64_t header[HEADER_FIELD_COUNT], enum raw_section section)
{
    const struct raw_section_spec *spec = &raw_sections[section];
    if (spec->padding != NO_PADDING_FIELD) {
        return header[spec->padding];
    }
    /* Version 1 ends with its names; what pads them is no part of the profile. */
    const bool padded =
        (section == RAW_NAMES && geometry->version > 1) || section == RAW_VTABLE_NAMES;
    return padded ? padding_to_8(header[spec->count]) : 0;
}

struct bytes raw_steady_record_mask(struct arena *arena, const struct raw_geometry *geometry)
{
    enum { RECORDS = 16 };
    uint8_t *mask = arena_alloc(arena, RECORDS, geometry->record_size);
    for (size_t n = 0; mask && n < RECORDS; n++) {
        for (enum raw_record_field field = 0; field < RECORD_FIELD_COUNT; field++) {
            const bool is_address =
                field == RECORD_FUNCTION_POINTER || field == RECORD_VALUES ||
                (field == RECORD_COUNTER_PTR && !geometry->has_relative_pointers);
            memset(&mask[n * geometry->record_size + geometry->record[field].offset],
                   is_address ? 0 : UINT8_MAX, geometry->record[field].width);
        }
    }
    return (struct bytes){mask, RECORDS * geometry->record_size};
}
