#include "codecs/instr/binary/records.h"

#include "codecs/instr/binary/variables.h"
#include "codecs/instr/raw/geometry.h"
#include "codecs/instr/symbols.h"

/* The newest raw version with each size of record, smallest first. Version 9 has the size of 10. */
static const uint32_t sized_versions[] = {8, 10, 11};

enum { SHAPE_COUNT = COUNT_OF(sized_versions), NO_SHAPE = SHAPE_COUNT };
enum { SHAPE_OF_9_AND_10 = 1 };
enum { LAST_WITH_ADDRESSES = 7, FIRST_WITH_BITMAP = 9, NAME_HASH_SIZE = 8, RECORD_ALIGNMENT = 8 };

struct record_view {
    struct reader bytes;
    size_t geometry;
    bool is_correlated;
};

struct decoder {
    struct context *context;
    struct instrumented *program;
    struct raw_geometry shapes[SHAPE_COUNT];
    LIST(struct record_view) records;
};

/* The layout of a version's records on the object's processor. Only the offset and width of their
 * fields, and their size, apply to every processor. */
static struct raw_geometry geometry_in(const struct object *object, uint32_t version)
{
    const bool is_16_bit = object->data_model == DATA_16_BIT_POINTERS;
    struct raw_geometry geometry =
        raw_geometry_of(version, is_16_bit ? 2 : object->pointer_size, object->big_endian);
    if (object->data_model != DATA_USUAL) {
        /* Every width is even, so nothing lies between the fields. */
        uint8_t size = 0;
        for (enum raw_record_field field = 0; field < RECORD_FIELD_COUNT; field++) {
            geometry.record[field].offset = size;
            size += geometry.record[field].width;
        }
        geometry.record_size = size + (size_t)padding_to_8(size);
    }
    return geometry;
}

static uint64_t field_of(const struct raw_geometry *geometry, struct reader record,
                         enum raw_record_field field)
{
    const struct field_place *place = &geometry->record[field];
    read_span(&record, place->offset);
    return place->width > 0 ? read_uint(&record, place->width) : 0;
}

static bool take_names(struct context *context, struct instrumented *program)
{
    const struct object *object = program->object;
    struct symbol_table table = symbol_table_in(context, context->kept);
    stored_chunks chunks = {0};
    for (size_t i = 0; i < object->section_count; i++) {
        const enum section_role role = role_of(object, i);
        struct reader names;
        if (role != ROLE_NAMES && role != ROLE_CORRELATED_NAMES) {
            continue;
        }
        if (!object_take_contents(context, object, i, context->kept, &names)) {
            return false;
        }
        if (has_end_marks(object) && role == ROLE_NAMES) {
            program->lacks_end_marks |= read_zeros(&names) != 1 && names.left > 0;
        }
        if (!symbols_take(context, &table, names, &chunks)) {
            return false;
        }
    }
    program->names = table.symbols.items;
    program->names_by_hash = table.by_hash;
    return true;
}

static bool starts_with_name(const struct decoder *decoder, struct reader rest)
{
    const uint64_t hash = read_u64(&rest);
    return !rest.failed && key_map_find(&decoder->program->names_by_hash, hash) != NO_INDEX;
}

/* Where pointers are narrow, the last record can lack its padding. */
static struct reader read_record(const struct raw_geometry *geometry, struct reader *rest)
{
    const bool is_short = geometry->pointer_size < 8 && rest->left % 2 == 0 &&
                          rest->left + padding_to_8(rest->left) == geometry->record_size;
    return read_span(rest, is_short ? rest->left : geometry->record_size);
}

/* Whether a record of this geometry has counters, and ends where another starts or the section
 * ends. With `before_zeros`, padding may follow instead. */
static bool fits(const struct decoder *decoder, size_t geometry, struct reader rest,
                 bool before_zeros)
{
    const struct reader record = read_record(&decoder->shapes[geometry], &rest);
    if (record.failed || field_of(&decoder->shapes[geometry], record, RECORD_NUM_COUNTERS) == 0) {
        return false;
    }
    return rest.left == 0 || starts_with_name(decoder, rest) ||
           (before_zeros && read_u64(&rest) == 0);
}

/* With pointers of 32 bits, a longer geometry fits a record that has value sites too: it takes
 * those for the number of counters, and that number for the pointer before it. No PE image is
 * loaded so low. */
static bool takes_count_for_pointer(const struct decoder *decoder, size_t geometry,
                                    struct reader record)
{
    enum { LOWEST_ADDRESS = 0x10000 };
    const uint64_t pointer = field_of(&decoder->shapes[geometry], record, RECORD_VALUES);
    return has_end_marks(decoder->program->object) && pointer != 0 && pointer < LOWEST_ADDRESS;
}

/* A longer record has zeros where a shorter one would end, so padding is the last guess. Each time
 * the geometry of the record before comes first. */
static size_t choose_geometry(const struct decoder *decoder, struct reader rest)
{
    const size_t count = decoder->records.count;
    const size_t last = count > 0 ? decoder->records.items[count - 1].geometry : NO_SHAPE;
    if (last != NO_SHAPE && fits(decoder, last, rest, false)) {
        return last;
    }
    for (size_t geometry = 0; geometry < SHAPE_COUNT; geometry++) {
        if (fits(decoder, geometry, rest, false)) {
            return geometry;
        }
    }
    if (last != NO_SHAPE && fits(decoder, last, rest, true)) {
        return last;
    }
    for (size_t geometry = SHAPE_COUNT; geometry-- > 0;) {
        if (fits(decoder, geometry, rest, true) &&
            !takes_count_for_pointer(decoder, geometry, rest)) {
            return geometry;
        }
    }
    return NO_SHAPE;
}

/* The size of the records if all of them start with a name, and are a few words longer than the
 * newest known ones. Otherwise 0. Two known records with a damaged name do not count as one. */
static size_t size_of_later_records(const struct decoder *decoder, struct reader records)
{
    enum { MOST_GROWTH = 32 };
    const size_t newest = decoder->shapes[SHAPE_COUNT - 1].record_size;
    for (size_t size = newest + RECORD_ALIGNMENT; size <= newest + MOST_GROWTH;
         size += RECORD_ALIGNMENT) {
        struct reader rest = records;
        while (starts_with_name(decoder, rest)) {
            read_span(&rest, size);
        }
        bool is_new = true;
        for (size_t geometry = 0; geometry < SHAPE_COUNT; geometry++) {
            is_new &= size != 2 * decoder->shapes[geometry].record_size;
        }
        if (is_new && !rest.failed && reader_is_zeros(rest)) {
            return size;
        }
    }
    return 0;
}

/* For a record with a known name. Without a symbol, only its size can show a later version. */
static void report_unknown_layout(const struct decoder *decoder, struct reader rest)
{
    const bool may_be_later = decoder->program->raw_version == 0 && decoder->records.count == 0;
    const size_t size = may_be_later ? size_of_later_records(decoder, rest) : 0;
    if (size > 0) {
        report(decoder->context, RULE_VERSION_NEWER, rest.offset,
               "the data records take %zu bytes, but those of raw version %u, the newest known "
               "(LLVM %d), take %zu",
               size, sized_versions[SHAPE_COUNT - 1], PROFCHECK_NEWEST_LLVM,
               decoder->shapes[SHAPE_COUNT - 1].record_size);
    } else {
        report(decoder->context, RULE_RECORDS_UNKNOWN, rest.offset,
               "in no known layout does the data record have counters, and end where the next "
               "starts with a known name");
    }
}

static bool take_record(struct decoder *decoder, struct reader *rest, bool is_correlated)
{
    struct context *context = decoder->context;
    now_at_item(context, 1, "records", decoder->records.count);
    if (!starts_with_name(decoder, *rest)) {
        report(context, RULE_RECORDS_UNKNOWN, rest->offset,
               "the data record's name hash is not that of any name in the binary");
        return false;
    }
    const size_t geometry = choose_geometry(decoder, *rest);
    if (geometry == NO_SHAPE) {
        report_unknown_layout(decoder, *rest);
        return false;
    }
    const struct record_view record = {read_record(&decoder->shapes[geometry], rest), geometry,
                                       is_correlated};
    return LIST_PUSH(context->arena, &decoder->records, record);
}

static void skip_padding(struct reader *rest)
{
    for (struct reader ahead = *rest; read_u64(&ahead) == 0 && !ahead.failed;) {
        *rest = ahead;
    }
    if (rest->left < NAME_HASH_SIZE) {
        read_zeros(rest);
    }
}

/* Takes a section that holds nothing but records and padding. */
static bool take_records(struct decoder *decoder, size_t section, bool is_correlated)
{
    struct context *context = decoder->context;
    struct reader rest;
    if (!object_take_loaded(context, decoder->program->object, section, context->arena, &rest)) {
        return false;
    }
    LIST_RESERVE(context->arena, &decoder->records, rest.left / decoder->shapes[0].record_size);
    for (skip_padding(&rest); rest.left > 0; skip_padding(&rest)) {
        if (!take_record(decoder, &rest, is_correlated)) {
            return false;
        }
    }
    return true;
}

static bool lies_in(const struct object_section *section, uint64_t address)
{
    return address - section->address < section->size;
}

/* Whether the record that would start at `address` leads into the section, by a distance or by an
 * address. All shapes have that field in one place. */
static bool points_into(const struct decoder *decoder, struct reader record, uint64_t address,
                        const struct object_section *counters)
{
    const struct raw_geometry *geometry = &decoder->shapes[0];
    const uint64_t pointer = field_of(geometry, record, RECORD_COUNTER_PTR);
    const uint64_t mask = geometry->pointer_size == 8 ? UINT64_MAX : UINT32_MAX;
    return lies_in(counters, (address + pointer) & mask) || lies_in(counters, pointer);
}

/* Takes the records from among a program's other variables. Nothing says where they are, but each
 * is aligned, starts with the hash of one of the names, and points at counters. */
static bool take_merged_records(struct decoder *decoder, size_t section)
{
    struct context *context = decoder->context;
    const struct object *object = decoder->program->object;
    const struct object_section *data = &object->sections[section];
    const size_t own_section = find_role(object, ROLE_COUNTERS);
    const struct object_section *counters =
        own_section != NO_INDEX ? &object->sections[own_section] : data;
    struct reader rest;
    if (!object_take_contents(context, object, section, context->arena, &rest)) {
        return false;
    }
    const uint64_t start = rest.offset;
    while (rest.left > 0) {
        if (!starts_with_name(decoder, rest) ||
            !points_into(decoder, rest, data->address + (rest.offset - start), counters)) {
            read_span(&rest, RECORD_ALIGNMENT);
        } else if (!take_record(decoder, &rest, false)) {
            return false;
        }
    }
    return true;
}

static bool has_bitmap_section(const struct object *object)
{
    for (size_t i = 0; i < object->section_count; i++) {
        if (role_of(object, i) == ROLE_BITMAP &&
            object->sections[i].size > (has_end_marks(object) ? 2 : 0)) {
            return true;
        }
    }
    return false;
}

/* Versions 9 and 10 differ only in where the size of the bitmap is. Version 10 counts vtable sites
 * there, which a program whose bitmaps are merged cannot have: COFF has no vtable profiling. */
static void settle_version_9(struct decoder *decoder)
{
    const struct object *object = decoder->program->object;
    struct raw_geometry *geometry = &decoder->shapes[SHAPE_OF_9_AND_10];
    const struct raw_geometry of_9 = geometry_in(object, FIRST_WITH_BITMAP);
    bool has_size_of_9 = false;
    bool has_size_of_10 = false;
    for (size_t i = 0; i < decoder->records.count; i++) {
        const struct record_view *record = &decoder->records.items[i];
        if (record->geometry == SHAPE_OF_9_AND_10) {
            has_size_of_9 |= field_of(&of_9, record->bytes, RECORD_NUM_BITMAP_BYTES) != 0;
            has_size_of_10 |= field_of(geometry, record->bytes, RECORD_NUM_BITMAP_BYTES) != 0;
        }
    }
    if (!has_size_of_10 &&
        (find_merged_records(object) != NO_INDEX ? has_size_of_9 : has_bitmap_section(object))) {
        *geometry = of_9;
    }
}

/* Up to version 7 a record has the address of its counters, and from 8 their distance. */
static uint32_t version_of(const struct decoder *decoder, const struct record_view *record)
{
    const struct raw_geometry *geometry = &decoder->shapes[record->geometry];
    const struct object *object = decoder->program->object;
    const size_t own_section = find_role(object, ROLE_COUNTERS);
    const size_t counters = own_section != NO_INDEX ? own_section : find_merged_records(object);
    if (geometry->version >= FIRST_WITH_BITMAP || object->is_relocatable || counters == NO_INDEX) {
        return geometry->version;
    }
    const uint64_t pointer = field_of(geometry, record->bytes, RECORD_COUNTER_PTR);
    return pointer == 0 || lies_in(&object->sections[counters], pointer) ? LAST_WITH_ADDRESSES
                                                                         : geometry->version;
}

static bool list_functions(struct decoder *decoder)
{
    struct context *context = decoder->context;
    struct instrumented *program = decoder->program;
    bool is_mixed = false;
    LIST_RESERVE(context->kept, &program->functions, decoder->records.count);
    for (size_t i = 0; i < decoder->records.count; i++) {
        const struct record_view *record = &decoder->records.items[i];
        const struct raw_geometry *geometry = &decoder->shapes[record->geometry];
        const struct raw_geometry *first = &decoder->shapes[decoder->records.items[0].geometry];
        if (geometry != first && !is_mixed) {
            is_mixed = true;
            now_at_item(context, 0, "records", i);
            report(context, RULE_RECORDS_MIXED, record->bytes.offset,
                   "this data record takes %zu bytes, but the first takes %zu",
                   geometry->record_size, first->record_size);
        }
        const struct counted_function function = {
            .name_hash = field_of(geometry, record->bytes, RECORD_NAME_REF),
            .hash = field_of(geometry, record->bytes, RECORD_FUNC_HASH),
            .counter_count = (uint32_t)field_of(geometry, record->bytes, RECORD_NUM_COUNTERS),
            .bitmap_size = (uint32_t)field_of(geometry, record->bytes, RECORD_NUM_BITMAP_BYTES),
            .is_correlated = record->is_correlated,
            .counters_address = field_of(geometry, record->bytes, RECORD_COUNTER_PTR),
            .bitmap_address = field_of(geometry, record->bytes, RECORD_BITMAP_PTR),
        };
        if (!LIST_PUSH(context->kept, &program->functions, function)) {
            return false;
        }
    }
    if (program->raw_version == 0 && decoder->records.count > 0) {
        program->raw_version = version_of(decoder, decoder->records.items);
    }
    return true;
}

bool take_instrumented(struct context *context, const struct object *object, bool has_bare_names,
                       struct instrumented *program)
{
    *program = (struct instrumented){.object = object};
    if (!take_runtime_variables(context, sized_versions[SHAPE_COUNT - 1], program)) {
        return false;
    }
    if (has_bare_names) {
        return true;
    }
    if (!take_names(context, program)) {
        return false;
    }
    struct decoder decoder = {.context = context, .program = program};
    for (size_t i = 0; i < SHAPE_COUNT; i++) {
        decoder.shapes[i] = geometry_in(object, sized_versions[i]);
    }
    const size_t merged = find_merged_records(object);
    for (size_t i = 0; i < object->section_count; i++) {
        const enum section_role role = role_of(object, i);
        if ((role == ROLE_RECORDS || role == ROLE_CORRELATED_RECORDS) &&
            !take_records(&decoder, i, role == ROLE_CORRELATED_RECORDS)) {
            return false;
        }
    }
    if (merged != NO_INDEX && !take_merged_records(&decoder, merged)) {
        return false;
    }
    settle_version_9(&decoder);
    return list_functions(&decoder);
}

bool detect_bare_names(struct context *context, const struct object *object, bool *has_bare_names)
{
    const struct raw_geometry geometry =
        raw_geometry_of(1, object->pointer_size, object->big_endian);
    const size_t names = find_role(object, ROLE_NAMES);
    const size_t records = find_role(object, ROLE_RECORDS);
    *has_bare_names = false;
    if (names == NO_INDEX || records == NO_INDEX || !object->sections[records].is_stored ||
        object->sections[records].size < geometry.record_size) {
        return true;
    }
    const struct object_section *section = &object->sections[records];
    const struct file_range range = {"data records", section->offset, geometry.record_size,
                                     section->header_offset, context->arena};
    struct reader record;
    if (!object_take_range(context, object, range, &record)) {
        return false;
    }
    /* Later records start with a hash, whose halves are hardly both this small. */
    const uint64_t name_size = field_of(&geometry, record, RECORD_NAME_SIZE);
    *has_bare_names = !section->is_compressed && name_size > 0 &&
                      name_size <= object->sections[names].size && name_size <= UINT16_MAX &&
                      field_of(&geometry, record, RECORD_EARLY_NUM_COUNTERS) <= UINT16_MAX;
    return true;
}
