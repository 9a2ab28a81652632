#include "codecs/instr/raw/program.h"

#include "codecs/base/interner.h"
#include "codecs/base/scans.h"

/* Those that are the same in every run, byte for byte. */
static const enum raw_section fixed_sections[] = {RAW_BINARY_IDS, RAW_NAMES, RAW_VTABLE_NAMES};

/* The header without the program's load address. A check looks at the lowest bit of the names'. */
static void copy_fixed_header(const struct raw_profile *profile,
                              uint64_t header[static HEADER_FIELD_COUNT])
{
    memcpy(header, profile->header, sizeof profile->header);
    header[HEADER_NAMES_DELTA] %= 2;
    header[HEADER_COUNTERS_DELTA] *= profile->file->geometry.has_relative_pointers;
    /* A section that a program lacks is at address 0, and so at any distance from the records. */
    header[HEADER_BITMAP_DELTA] *= header[HEADER_NUM_BITMAP_BYTES] > 0;
    header[HEADER_UNIFORM_DELTA] *= header[HEADER_NUM_UNIFORM_COUNTERS] > 0;
    /* The magic reads the same in either byte order. */
    header[HEADER_MAGIC] += profile->file->geometry.big_endian;
}

bool raw_can_learn(const struct raw_profile *profile)
{
    return !profile->file->geometry.has_name_pointers &&
           profile->header[HEADER_NUM_DATA] <= UINT32_MAX &&
           profile->sections[RAW_COUNTERS].left <= UINT32_MAX &&
           profile->sections[RAW_BITMAP].left <= UINT32_MAX;
}

uint64_t raw_fingerprint(const struct raw_profile *profile)
{
    enum { TELLING_BYTES = 64 };
    uint64_t header[HEADER_FIELD_COUNT];
    copy_fixed_header(profile, header);
    uint64_t hash = keyed_hash(0, (struct bytes){(const uint8_t *)header, sizeof header});
    for (size_t i = 0; i < COUNT_OF(fixed_sections); i++) {
        hash = keyed_hash(
            hash, bytes_prefix(reader_bytes(profile->sections[fixed_sections[i]]), TELLING_BYTES));
    }
    /* Programs that share a library may begin alike. */
    const struct reader names = profile->sections[RAW_NAMES];
    const size_t start = names.left > TELLING_BYTES ? names.left - TELLING_BYTES : 0;
    return keyed_hash(hash, reader_bytes(reader_from(names, start)));
}

static struct bytes copy_of(struct arena *arena, struct reader section)
{
    const struct bytes bytes = reader_bytes(section);
    return (struct bytes){arena_copy(arena, bytes.data, bytes.size, 1), bytes.size};
}

static uint32_t place_in(struct reader section, struct reader data)
{
    return data.left > 0 ? (uint32_t)(data.offset - section.offset) : 0;
}

struct raw_program raw_learn_program(struct context *context, struct raw_profile *profile,
                                     struct arena *arena)
{
    const struct reader *sections = profile->sections;
    struct raw_program program = {
        .counters_address = profile->header[HEADER_COUNTERS_DELTA],
        .sections[RAW_RECORDS] = copy_of(arena, sections[RAW_RECORDS]),
        .record_mask = raw_steady_record_mask(arena, &profile->file->geometry),
    };
    copy_fixed_header(profile, program.header);
    for (size_t i = 0; i < COUNT_OF(fixed_sections); i++) {
        program.sections[fixed_sections[i]] = copy_of(arena, sections[fixed_sections[i]]);
    }
    LIST_RESERVE(arena, &program.places, profile->header[HEADER_NUM_DATA]);
    for (struct raw_record record; raw_next_record(context, profile, &record);) {
        const struct reader *claimed = record.data;
        const struct record_place place = {place_in(sections[RAW_COUNTERS], record.counters),
                                           (uint32_t)record.counters.left,
                                           place_in(sections[RAW_BITMAP], claimed[RAW_BITMAP])};
        (void)LIST_PUSH(arena, &program.places, place);
        if (raw_value_site_count(&record) > 0) {
            (void)LIST_PUSH(arena, &program.records_with_values, (uint32_t)record.index);
        }
    }
    return program;
}

/* Before version 8 a record has the address of its counters, which moves with the program. */
static bool counters_moved_alike(const struct raw_profile *profile,
                                 const struct raw_program *program)
{
    const struct raw_geometry *geometry = &profile->file->geometry;
    const struct field_place *pointer = &geometry->record[RECORD_COUNTER_PTR];
    const uint64_t distance = profile->header[HEADER_COUNTERS_DELTA] - program->counters_address;
    struct reader records = profile->sections[RAW_RECORDS];
    struct reader known_records = reader_over(program->sections[RAW_RECORDS], 0);
    known_records.big_endian = geometry->big_endian;
    bool alike = true;
    while (records.left > 0) {
        alike &=
            raw_read_field(read_span(&records, geometry->record_size), pointer) ==
            raw_read_field(read_span(&known_records, geometry->record_size), pointer) + distance;
    }
    return alike;
}

bool raw_is_of_program(const struct raw_profile *profile, const struct raw_program *program)
{
    uint64_t header[HEADER_FIELD_COUNT];
    copy_fixed_header(profile, header);
    bool same = memcmp(header, program->header, sizeof header) == 0;
    for (size_t i = 0; same && i < COUNT_OF(fixed_sections); i++) {
        const enum raw_section section = fixed_sections[i];
        same = bytes_equal(reader_bytes(profile->sections[section]), program->sections[section]);
    }
    return same &&
           equal_under_mask(reader_bytes(profile->sections[RAW_RECORDS]),
                            program->sections[RAW_RECORDS], program->record_mask) &&
           (profile->file->geometry.has_relative_pointers ||
            counters_moved_alike(profile, program));
}
