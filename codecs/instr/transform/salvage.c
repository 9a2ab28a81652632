#include "codecs/instr/transform/salvage.h"

#include "codecs/instr/raw/raw.h"

struct salvager {
    struct context *context;
    struct writer *writer;
    const uint8_t *empty_sites; /* as many as a record can state */
    struct raw_profile profile;
    struct salvage kept;
};

static void copy_range(struct salvager *salvager, uint64_t start, uint64_t end)
{
    write_bytes(salvager->writer,
                reader_bytes(reader_slice(file_reader(salvager->context), start, end - start, 1)));
    salvager->kept.end = end;
}

static void set_header(const struct salvager *salvager, size_t start, enum raw_header_field field,
                       uint64_t value)
{
    const struct field_place place = salvager->profile.file->geometry.header[field];
    patch_uint(salvager->writer, start + place.offset, value, place.width);
}

static void copy_values(struct salvager *salvager, const struct raw_record *record)
{
    if (record->has_values) {
        copy_range(salvager, record->values.offset, salvager->profile.file->rest.offset);
        return;
    }
    struct value_sites kinds[VALUE_KIND_COUNT];
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        kinds[kind] =
            (struct value_sites){.site_sizes = salvager->empty_sites,
                                 .site_count = (size_t)record->field[RECORD_CALL_SITES + kind]};
        salvager->kept.sites_without_values += kinds[kind].site_count;
    }
    if (count_value_kinds(kinds) > 0) {
        write_value_block(salvager->writer, kinds, NULL);
        salvager->kept.functions_without_values++;
    }
}

static void copy_profile(struct salvager *salvager)
{
    struct raw_profile *profile = &salvager->profile;
    struct writer *writer = salvager->writer;
    const enum raw_section last =
        raw_has_section(profile, RAW_VTABLE_NAMES) ? RAW_VTABLE_NAMES : RAW_NAMES;
    write_padding(writer, 0);
    const size_t start = writer->size;
    copy_range(salvager, profile->offset, reader_end(profile->sections[last]));
    write_zeros(writer, raw_padding_after(&profile->file->geometry, profile->header, last));
    if (last == RAW_NAMES) {
        set_header(salvager, start, HEADER_NUM_VTABLES, 0);
        set_header(salvager, start, HEADER_VNAMES_SIZE, 0);
        salvager->kept.vtables_lost += profile->header[HEADER_NUM_VTABLES];
    }
    const size_t values_start = writer->size;
    for (struct raw_record record; raw_next_record(salvager->context, profile, &record);) {
        copy_values(salvager, &record);
        salvager->kept.functions++;
    }
    set_header(salvager, start, HEADER_VALUE_DATA_SIZE, writer->size - values_start);
    salvager->kept.profiles++;
}

struct salvage instr_raw_salvage(struct context *context, struct writer *writer)
{
    struct salvager salvager = {.context = context,
                                .writer = writer,
                                .empty_sites = arena_alloc(writer->arena, UINT16_MAX, 1)};
    struct raw_file file;

    for (bool more = salvager.empty_sites && raw_open(context, &file);
         more && file.rest.left > 0;) {
        writer->big_endian = file.geometry.big_endian;
        more = raw_next_named_profile(context, &file, &salvager.profile);
        salvager.kept.profile_lost = !more;
        if (more) {
            copy_profile(&salvager);
        }
    }

    return salvager.kept;
}
