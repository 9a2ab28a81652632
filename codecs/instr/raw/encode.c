/* Writes a model as a raw file. The sections go down first; then each function's data is put
 * where its pointers say, which also serves functions that share counters. */
#include "codecs/instr/model.h"

enum { COVERED = 0x00, NOT_COVERED = 0xff };

struct encoder {
    struct context *context;
    struct writer *writer;
    const struct instr_model *model;
    const struct raw_geometry *geometry;
    const struct raw_profile_layout *layout;
    uint64_t header[HEADER_FIELD_COUNT];
    size_t section_offset[RAW_SECTION_COUNT];
};

static const struct instr_function *function_at(const struct encoder *encoder, size_t index)
{
    return &encoder->model->content.functions.items[encoder->layout->functions.first + index];
}

static const struct raw_record_layout *record_at(const struct encoder *encoder, size_t index)
{
    return &encoder->model->layout.raw.records.items[encoder->layout->functions.first + index];
}

static size_t counter_size(const struct encoder *encoder)
{
    return raw_item_size(encoder->geometry, encoder->header, RAW_COUNTERS);
}

static size_t timestamp_size(const struct encoder *encoder)
{
    return encoder->header[HEADER_VERSION] & FLAG_TEMPORAL ? RAW_TIMESTAMP_SIZE : 0;
}

static void patch_fields(struct writer *writer, size_t start, const struct field_place *places,
                         size_t count, const uint64_t *values)
{
    for (size_t i = 0; i < count; i++) {
        patch_uint(writer, start + places[i].offset, values[i], places[i].width);
    }
}

static void write_record(const struct encoder *encoder, size_t index)
{
    const struct instr_function *function = function_at(encoder, index);
    const struct hashed_name *name = name_of(&encoder->model->content, function);
    uint64_t field[RECORD_FIELD_COUNT];
    memcpy(field, record_at(encoder, index)->field, sizeof field);
    field[RECORD_NAME_SIZE] = name->name.size;
    field[RECORD_NAME_REF] = name->hash;
    field[RECORD_FUNC_HASH] = function->hash;
    field[encoder->geometry->counter_count_field] =
        function->counters.count + raw_timestamp_slots(encoder->header[HEADER_VERSION]);
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        field[RECORD_CALL_SITES + kind] += extras_of(function)->values[kind].site_count;
    }
    field[RECORD_WAVE_SIZE] = extras_of(function)->wave_size;
    field[RECORD_NUM_BITMAP_BYTES] = function->bitmap.size;

    const size_t start = encoder->writer->size;
    write_zeros(encoder->writer, encoder->geometry->record_size);
    patch_fields(encoder->writer, start, encoder->geometry->record, RECORD_FIELD_COUNT, field);
}

static void write_vtable(const struct encoder *encoder, const struct raw_vtable *vtable)
{
    const size_t start = encoder->writer->size;
    write_u64(encoder->writer, vtable->name_hash);
    write_uint(encoder->writer, vtable->address, encoder->geometry->pointer_size);
    write_u32(encoder->writer, vtable->size);
    write_padding(encoder->writer, start);
}

static void write_section(const struct encoder *encoder, enum raw_section section)
{
    const struct instr_model *model = encoder->model;
    const struct raw_profile_layout *layout = encoder->layout;
    struct writer *writer = encoder->writer;
    write_bytes(writer, layout->unclaimed[section]);
    switch (section) {
    case RAW_BINARY_IDS:
        for (size_t i = 0; i < layout->binary_ids.count; i++) {
            write_binary_id(writer, model->content.binary_ids.items[layout->binary_ids.first + i],
                            raw_id_padding(encoder->geometry));
        }
        break;
    case RAW_RECORDS:
        for (size_t i = 0; i < layout->functions.count; i++) {
            write_record(encoder, i);
        }
        break;
    case RAW_NAMES:
        symbols_write(encoder->context, writer, &model->content.names, &layout->name_chunks);
        break;
    case RAW_VTABLES:
        for (size_t i = 0; i < layout->vtable_count; i++) {
            write_vtable(encoder, &layout->vtables[i]);
        }
        break;
    case RAW_VTABLE_NAMES:
        symbols_write(encoder->context, writer, &model->content.vtable_names,
                      &layout->vtable_name_chunks);
        break;
    default:
        break;
    }
}

static uint64_t place_of(const struct encoder *encoder, size_t index, enum raw_section section)
{
    return encoder->section_offset[section] + raw_locate(encoder->geometry, encoder->header,
                                                         record_at(encoder, index)->field, index,
                                                         section);
}

static void patch_numbers(struct writer *writer, uint64_t offset, struct numbers numbers,
                          size_t width)
{
    for (size_t i = 0; i < numbers.count; i++) {
        patch_uint(writer, offset + i * width, numbers.items[i], width);
    }
}

static void place_function_data(const struct encoder *encoder, size_t index)
{
    const struct instr_function *function = function_at(encoder, index);
    struct writer *writer = encoder->writer;
    const uint64_t counters = place_of(encoder, index, RAW_COUNTERS) + timestamp_size(encoder);
    if (counter_size(encoder) == 1) {
        for (size_t i = 0; i < function->counters.count; i++) {
            patch_uint(writer, counters + i, function->counters.items[i] ? COVERED : NOT_COVERED,
                       1);
        }
    } else {
        patch_numbers(writer, counters, function->counters, 8);
    }
    patch_bytes(writer, place_of(encoder, index, RAW_BITMAP), function->bitmap);
    patch_numbers(writer, place_of(encoder, index, RAW_UNIFORM),
                  extras_of(function)->uniform_counters, 8);
    if (encoder->geometry->has_name_pointers) {
        patch_bytes(writer, place_of(encoder, index, RAW_NAMES),
                    name_of(&encoder->model->content, function)->name);
    }
}

static void place_data(const struct encoder *encoder)
{
    const struct raw_profile_layout *layout = encoder->layout;
    for (size_t i = 0; i < layout->functions.count; i++) {
        place_function_data(encoder, i);
    }
    /* Last, because a one-byte counter that overlaps a timestamp knows only if it is zero. */
    for (size_t i = 0; i < layout->functions.count; i++) {
        patch_uint(encoder->writer, place_of(encoder, i, RAW_COUNTERS),
                   record_at(encoder, i)->timestamp, timestamp_size(encoder));
    }
    if (layout->detached != NO_INDEX) {
        const struct detached_data *data =
            &encoder->model->content.detached.items[layout->detached];
        patch_numbers(encoder->writer, encoder->section_offset[RAW_COUNTERS], data->slots,
                      counter_size(encoder));
        patch_bytes(encoder->writer, encoder->section_offset[RAW_BITMAP], data->bitmap);
    }
}

static void write_profile(struct encoder *encoder)
{
    const struct raw_geometry *geometry = encoder->geometry;
    const struct raw_profile_layout *layout = encoder->layout;
    struct writer *writer = encoder->writer;
    uint64_t *header = encoder->header;
    const size_t start = writer->size;
    memcpy(header, layout->header, sizeof encoder->header);
    header[HEADER_MAGIC] = raw_magic(geometry);
    write_zeros(writer, geometry->header_size);

    for (enum raw_section section = 0; section < RAW_SECTION_COUNT; section++) {
        encoder->section_offset[section] = writer->size;
        write_section(encoder, section);
        header[raw_sections[section].count] = (writer->size - encoder->section_offset[section]) /
                                              raw_item_size(geometry, header, section);
        write_zeros(writer, raw_padding_after(geometry, header, section));
    }
    place_data(encoder);

    const size_t values_start = writer->size;
    for (size_t i = 0; i < layout->functions.count; i++) {
        if (count_value_kinds(extras_of(function_at(encoder, i))->values) > 0) {
            write_value_block(writer, extras_of(function_at(encoder, i))->values,
                              record_at(encoder, i)->addresses);
        }
    }
    header[HEADER_VALUE_DATA_SIZE] = writer->size - values_start;
    patch_fields(writer, start, geometry->header, HEADER_FIELD_COUNT, header);
    write_zeros(writer, layout->zeros_after);
}

void instr_raw_encode(struct context *context, const struct instr_model *model,
                      struct writer *writer)
{
    writer->big_endian = model->layout.raw.geometry.big_endian;
    for (size_t i = 0; i < model->layout.raw.profiles.count; i++) {
        struct encoder encoder = {.context = context,
                                  .writer = writer,
                                  .model = model,
                                  .geometry = &model->layout.raw.geometry,
                                  .layout = &model->layout.raw.profiles.items[i]};
        write_padding(writer, 0);
        write_profile(&encoder);
    }
}
