#include "codecs/instr/binary/records.h"

#include "codecs/instr/raw/shape.h"
#include "codecs/instr/symbols.h"

/* The newest raw version with each size of record, smallest first. Version 9 has the size of 10. */
static const uint32_t sized_versions[] = {8, 10, 11};

enum { SHAPE_COUNT = COUNT_OF(sized_versions), NO_SHAPE = SHAPE_COUNT };
enum { SHAPE_OF_9_AND_10 = 1 };
enum { LAST_WITH_ADDRESSES = 7, FIRST_WITH_BITMAP = 9, NAME_HASH_SIZE = 8, TAIL_PADDING = 4 };

struct record_view {
    struct reader bytes;
    size_t shape;
    bool is_correlated;
};

struct decoder {
    struct context *context;
    struct instrumented *program;
    struct raw_shape shapes[SHAPE_COUNT];
    LIST(struct record_view) records;
};

static uint64_t field_of(const struct raw_shape *shape, struct reader record,
                         enum raw_record_field field)
{
    const struct field_place *place = &shape->record[field];
    read_span(&record, place->offset);
    return place->width > 0 ? read_uint(&record, place->width) : 0;
}

static bool read_names(struct context *context, struct instrumented *program)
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
        if (!symbols_read(context, &table, names, &chunks)) {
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

/* On i386 the last record can lack its padding. */
static struct reader read_record(const struct raw_shape *shape, struct reader *rest)
{
    const bool is_short =
        shape->pointer_size == 4 && rest->left == shape->record_size - TAIL_PADDING;
    return read_span(rest, is_short ? rest->left : shape->record_size);
}

/* Whether a record of this shape has counters, and ends where another starts or the section ends.
 * With `before_zeros`, padding may follow instead. */
static bool fits(const struct decoder *decoder, size_t shape, struct reader rest, bool before_zeros)
{
    const struct reader record = read_record(&decoder->shapes[shape], &rest);
    if (record.failed || field_of(&decoder->shapes[shape], record, RECORD_NUM_COUNTERS) == 0) {
        return false;
    }
    return rest.left == 0 || starts_with_name(decoder, rest) ||
           (before_zeros && read_u64(&rest) == 0);
}

/* A longer record has zeros where a shorter one would end, so padding is the last guess. */
static size_t choose_shape(const struct decoder *decoder, struct reader rest)
{
    const size_t count = decoder->records.count;
    if (count > 0 && fits(decoder, decoder->records.items[count - 1].shape, rest, false)) {
        return decoder->records.items[count - 1].shape;
    }
    for (size_t shape = 0; shape < SHAPE_COUNT; shape++) {
        if (fits(decoder, shape, rest, false)) {
            return shape;
        }
    }
    for (size_t shape = SHAPE_COUNT; shape-- > 0;) {
        if (fits(decoder, shape, rest, true)) {
            return shape;
        }
    }
    return NO_SHAPE;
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

static bool find_records(struct decoder *decoder, struct reader rest, bool is_correlated)
{
    struct context *context = decoder->context;
    for (skip_padding(&rest); rest.left > 0; skip_padding(&rest)) {
        now_at_item(context, 1, "records", decoder->records.count);
        const bool is_named = starts_with_name(decoder, rest);
        const size_t shape = is_named ? choose_shape(decoder, rest) : NO_SHAPE;
        if (shape == NO_SHAPE) {
            report(context, RULE_RECORDS_UNKNOWN, rest.offset,
                   is_named ? "in no known layout does the data record have counters, and end "
                              "where the next starts with a known name"
                            : "the data record's name hash is not that of any name in the binary");
            return false;
        }
        const struct record_view record = {read_record(&decoder->shapes[shape], &rest), shape,
                                           is_correlated};
        if (!LIST_PUSH(context->arena, &decoder->records, record)) {
            return false;
        }
    }
    return true;
}

/* Versions 9 and 10 differ only in where the size of the bitmap is. */
static void settle_version_9(struct decoder *decoder)
{
    const struct object *object = decoder->program->object;
    struct raw_shape *shape = &decoder->shapes[SHAPE_OF_9_AND_10];
    bool is_version_9 = false;
    for (size_t i = 0; !is_version_9 && i < object->section_count; i++) {
        is_version_9 = role_of(object, i) == ROLE_BITMAP &&
                       object->sections[i].size > (has_end_marks(object) ? 2 : 0);
    }
    for (size_t i = 0; is_version_9 && i < decoder->records.count; i++) {
        const struct record_view *record = &decoder->records.items[i];
        is_version_9 = record->shape != SHAPE_OF_9_AND_10 ||
                       field_of(shape, record->bytes, RECORD_NUM_BITMAP_BYTES) == 0;
    }
    if (is_version_9) {
        *shape = raw_shape_of(FIRST_WITH_BITMAP, object->pointer_size, object->big_endian);
    }
}

/* Up to version 7 a record has the address of its counters, and from 8 their distance. */
static uint32_t version_of(const struct decoder *decoder, const struct record_view *record)
{
    const struct raw_shape *shape = &decoder->shapes[record->shape];
    const struct object *object = decoder->program->object;
    const size_t counters = find_role(object, ROLE_COUNTERS);
    if (shape->version >= FIRST_WITH_BITMAP || object->is_relocatable || counters == NO_INDEX) {
        return shape->version;
    }
    const uint64_t pointer = field_of(shape, record->bytes, RECORD_COUNTER_PTR);
    const struct object_section *section = &object->sections[counters];
    return pointer == 0 || pointer - section->address < section->size ? LAST_WITH_ADDRESSES
                                                                      : shape->version;
}

static bool list_functions(struct decoder *decoder)
{
    struct context *context = decoder->context;
    struct instrumented *program = decoder->program;
    bool is_mixed = false;
    for (size_t i = 0; i < decoder->records.count; i++) {
        const struct record_view *record = &decoder->records.items[i];
        const struct raw_shape *shape = &decoder->shapes[record->shape];
        const struct raw_shape *first = &decoder->shapes[decoder->records.items[0].shape];
        if (shape != first && !is_mixed) {
            is_mixed = true;
            now_at_item(context, 0, "records", i);
            report(context, RULE_RECORDS_MIXED, record->bytes.offset,
                   "this data record takes %zu bytes, but the first takes %zu", shape->record_size,
                   first->record_size);
        }
        const struct counted_function function = {
            .name_hash = field_of(shape, record->bytes, RECORD_NAME_REF),
            .hash = field_of(shape, record->bytes, RECORD_FUNC_HASH),
            .counter_count = (uint32_t)field_of(shape, record->bytes, RECORD_NUM_COUNTERS),
            .bitmap_size = (uint32_t)field_of(shape, record->bytes, RECORD_NUM_BITMAP_BYTES),
            .is_correlated = record->is_correlated,
            .counters_address = field_of(shape, record->bytes, RECORD_COUNTER_PTR),
            .bitmap_address = field_of(shape, record->bytes, RECORD_BITMAP_PTR),
        };
        if (!LIST_PUSH(context->kept, &program->functions, function)) {
            return false;
        }
    }
    program->raw_version =
        decoder->records.count > 0 ? version_of(decoder, decoder->records.items) : 0;
    return true;
}

bool read_instrumented(struct context *context, const struct object *object, bool has_bare_names,
                       struct instrumented *program)
{
    *program = (struct instrumented){.object = object};
    if (has_bare_names) {
        return true;
    }
    if (!read_names(context, program)) {
        return false;
    }
    struct decoder decoder = {.context = context, .program = program};
    for (size_t i = 0; i < SHAPE_COUNT; i++) {
        decoder.shapes[i] =
            raw_shape_of(sized_versions[i], object->pointer_size, object->big_endian);
    }
    for (size_t i = 0; i < object->section_count; i++) {
        const enum section_role role = role_of(object, i);
        struct reader records;
        if ((role == ROLE_RECORDS || role == ROLE_CORRELATED_RECORDS) &&
            (!object_take_contents(context, object, i, context->arena, &records) ||
             !find_records(&decoder, records, role == ROLE_CORRELATED_RECORDS))) {
            return false;
        }
    }
    settle_version_9(&decoder);
    return list_functions(&decoder);
}

bool detect_bare_names(struct context *context, const struct object *object, bool *has_bare_names)
{
    const struct raw_shape shape = raw_shape_of(1, object->pointer_size, object->big_endian);
    const size_t names = find_role(object, ROLE_NAMES);
    const size_t records = find_role(object, ROLE_RECORDS);
    *has_bare_names = false;
    if (names == NO_INDEX || records == NO_INDEX || !object->sections[records].is_stored ||
        object->sections[records].size < shape.record_size) {
        return true;
    }
    const struct object_section *section = &object->sections[records];
    const struct file_range range = {"data records", section->offset, shape.record_size,
                                     section->header_offset, context->arena};
    struct reader record;
    if (!object_take_range(context, object, range, &record)) {
        return false;
    }
    /* Later records start with a hash, whose halves are hardly both this small. */
    const uint64_t name_size = field_of(&shape, record, RECORD_NAME_SIZE);
    *has_bare_names = !section->is_compressed && name_size > 0 &&
                      name_size <= object->sections[names].size && name_size <= UINT16_MAX &&
                      field_of(&shape, record, RECORD_EARLY_NUM_COUNTERS) <= UINT16_MAX;
    return true;
}

bool find_raw_version(struct context *context, const struct instrumented *program,
                      uint32_t *version)
{
    struct reader value;
    if (!object_read_variable(context, program->object, BYTES("__llvm_profile_raw_version"),
                              &value)) {
        return false;
    }
    const uint64_t word = read_u64(&value);
    *version = word != 0 ? (uint32_t)(word & INSTR_VERSION_MASK) : program->raw_version;
    if (word != 0) {
        describe_trait(context, word & FLAG_IR ? "ir" : "front-end");
    }
    return true;
}
