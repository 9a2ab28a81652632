/* Finds the units of an object, and the function records in and beside them. */
#include "codecs/coverage/section/section.h"
#include "codecs/llvm/zlib.h"

enum { VERSION_AT = 12, RECORD_SIZE = 20, RECORD_SIZE_APART = 28, FILENAMES_HASH_AT = 20 };

const struct field_rules coverage_field_rules = {RULE_COVERAGE_OVERRUN, RULE_COVERAGE_NUMBER,
                                                 RULE_COVERAGE_INDEX};

struct finder {
    struct context *context;
    struct arena *arena;
    const struct object *object;
    struct coverage_sections *sections;
    struct key_map units_by_hash;
    struct reader bare_names; /* for version 1, once it is met */
    uint64_t names_address;
    struct key_map name_sizes; /* by address */
};

static struct fields fields_of(const struct finder *finder, struct reader bytes, const char *part)
{
    return (struct fields){finder->context, &coverage_field_rules, bytes, part, false};
}

/* Counts from the start of the section. The last padding may be missing. */
static void take_padding(struct fields *fields, uint64_t section_start)
{
    const uint64_t size = padding_to_8(fields->rest.offset - section_start);
    check_padding(fields->context,
                  read_span(&fields->rest, size < fields->rest.left ? size : fields->rest.left));
}

static bool expect_no_more(struct fields *fields, const char *what)
{
    if (fields_remain(fields)) {
        report(fields->context, RULE_COVERAGE_UNIT, fields->rest.offset,
               "%zu bytes are left over after %s", fields->rest.left, what);
        return false;
    }
    return fields_ok(fields);
}

/* From version 4 the names have two lengths before them, and may be compressed. */
static bool unpack_filenames(struct finder *finder, struct fields *fields)
{
    const uint64_t sizes_at = fields->rest.offset;
    const uint64_t plain_size = take_uleb64(fields, "the size of the filenames");
    const uint64_t packed_size = take_uleb64(fields, "the packed size of the filenames");
    struct reader names =
        take_bytes(fields, "the filenames", packed_size != 0 ? packed_size : plain_size);
    if (!expect_no_more(fields, "the filenames") ||
        (packed_size != 0 &&
         !zlib_inflate(finder->context, finder->arena, names, plain_size, sizes_at, &names))) {
        return false;
    }
    fields->rest = names;
    return true;
}

static bool take_filenames(struct finder *finder, struct reader stored, struct coverage_unit *unit)
{
    struct fields fields = fields_of(finder, stored, "filenames");
    const uint64_t count = take_uleb64(&fields, "the count of filenames");
    unit->stored_size = fields.rest.left;
    if (count == 0 && fields_ok(&fields)) {
        report(finder->context, RULE_COVERAGE_UNIT, stored.offset,
               "the unit has 0 filenames; expected one or more");
        return false;
    }
    if (unit->version >= COVERAGE_RECORDS_APART_SINCE && !unpack_filenames(finder, &fields)) {
        return false;
    }
    unit->first_filename = finder->sections->filenames.count;
    for (; unit->filename_count < count && fields_ok(&fields); unit->filename_count++) {
        const uint64_t size = take_uleb64(&fields, "a filename's length");
        const struct bytes name = reader_bytes(take_bytes(&fields, "a filename", size));
        (void)LIST_PUSH(finder->arena, &finder->sections->filenames, name);
    }
    return expect_no_more(&fields, "the last filename");
}

static bool take_bare_names(struct finder *finder, const struct coverage_unit *unit)
{
    const struct object *object = finder->object;
    const size_t index = find_role(object, ROLE_NAMES);
    if (object->is_relocatable) {
        report(finder->context, RULE_COVERAGE_UNLINKED_NAMES, unit->offset,
               "the object has a version 1 mapping, whose names only a linker can find");
        return false;
    }
    if (index == NO_INDEX || finder->bare_names.left > 0) {
        return true;
    }
    const struct path path = finder->context->path;
    finder->names_address = object->sections[index].address;
    const bool taken =
        object_take_contents(finder->context, object, index, finder->arena, &finder->bare_names);
    finder->context->path = path;
    return taken;
}

static bool take_bare_name(struct finder *finder, struct reader *fields,
                           struct coverage_record *record)
{
    const uint64_t address = read_uint(fields, finder->object->pointer_size);
    const uint32_t size = read_u32(fields);
    if (address == 0 && finder->names_address != 0) {
        report(finder->context, RULE_COVERAGE_UNLINKED_NAMES, record->offset,
               "a name's address is 0, and left to the dynamic loader");
        return false;
    }
    record->name =
        reader_bytes(reader_slice(finder->bare_names, address - finder->names_address, size, 1));
    /* Records may share a name, so each is charged. */
    if (!spend_work(finder->context, WORK_PER_NAME + (uint64_t)record->name.size)) {
        return false;
    }
    record->name_hash = name_hash(record->name);

    /* LLVM tells these functions apart by the address alone, and would drop the second. */
    const size_t known = key_map_add(&finder->name_sizes, address, record->name.size);
    if (known != record->name.size && record->name.size > 0) {
        report(finder->context, RULE_COVERAGE_UNIT, record->offset,
               "the name at 0x%" PRIx64 " has %u bytes here, but %zu in an earlier record", address,
               size, known);
        return false;
    }
    return true;
}

static void read_name_hash(const struct finder *finder, struct reader *fields,
                           struct coverage_record *record)
{
    record->name_hash = read_u64(fields);
    record->name = instrumented_name(finder->sections->program, record->name_hash);
}

/* Up to version 3 the records are in the unit, and their mappings follow its filenames. */
static bool take_inner_records(struct finder *finder, const struct coverage_unit *unit,
                               struct reader records, struct reader stored)
{
    struct coverage_sections *sections = finder->sections;
    struct fields mappings = fields_of(finder, stored, "mappings");
    const bool has_hashes = unit->version >= COVERAGE_NAME_HASHES_SINCE;
    if (!has_hashes && !take_bare_names(finder, unit)) {
        return false;
    }
    while (records.left > 0 && fields_ok(&mappings)) {
        struct coverage_record record = {
            .offset = records.offset, .section = unit->section, .unit = sections->units.count};
        if (has_hashes) {
            read_name_hash(finder, &records, &record);
        } else if (!take_bare_name(finder, &records, &record)) {
            return false;
        }
        record.mapping = take_bytes(&mappings, "a function's mapping", read_u32(&records));
        record.hash = read_u64(&records);
        (void)LIST_PUSH(finder->arena, &sections->records, record);
    }
    if (mappings.rest.left < 8) {
        check_padding(finder->context, read_span(&mappings.rest, mappings.rest.left));
    }
    return expect_no_more(&mappings, "the last mapping");
}

/* Two units may have the same filenames. Their records then get the newer one's version. */
static bool index_unit(struct finder *finder, const struct coverage_unit *unit,
                       struct reader filenames)
{
    struct coverage_sections *sections = finder->sections;
    const uint64_t hash = name_hash(reader_bytes(filenames));
    const size_t count = sections->units.count;
    const size_t first = key_map_add(&finder->units_by_hash, hash, count);
    if (first < count && sections->units.items[first].version < unit->version) {
        key_map_slot(&finder->units_by_hash, hash)->index_plus_1 = count + 1;
    }
    return first != NO_INDEX;
}

static bool take_unit(struct finder *finder, struct fields *fields, struct coverage_unit *unit)
{
    struct context *context = finder->context;
    struct reader header = take_bytes(fields, "a unit's header", UNIT_HEADER_SIZE);
    const uint32_t record_count = read_u32(&header);
    const uint32_t filenames_size = read_u32(&header);
    const uint32_t mappings_size = read_u32(&header);
    const uint32_t stored_version = read_u32(&header);
    unit->version = stored_version + (stored_version < UINT32_MAX);
    if (!fields_ok(fields) || !accept_version(context, unit->version, unit->offset + VERSION_AT)) {
        return false;
    }
    const bool has_records = unit->version < COVERAGE_RECORDS_APART_SINCE;
    if (!has_records && (record_count != 0 || mappings_size != 0)) {
        report(context, RULE_COVERAGE_UNIT, unit->offset + (record_count != 0 ? 0 : 8),
               "the unit states %u records and %u bytes of mappings; version %u has none there",
               record_count, mappings_size, unit->version);
        return false;
    }
    const uint64_t record_size = unit->version < COVERAGE_NAME_HASHES_SINCE
                                     ? 16U + finder->object->pointer_size
                                     : RECORD_SIZE;
    const struct reader records = take_bytes(fields, "the records", record_count * record_size);
    const struct reader filenames = take_bytes(fields, "the filenames", filenames_size);
    const struct reader mappings = take_bytes(fields, "the mappings", mappings_size);
    unit->end = fields->rest.offset;
    return fields_ok(fields) && take_filenames(finder, filenames, unit) &&
           (has_records ? take_inner_records(finder, unit, records, mappings)
                        : index_unit(finder, unit, filenames));
}

static bool take_units(struct finder *finder, size_t section, struct reader bytes)
{
    struct fields fields = fields_of(finder, bytes, "units");
    while (fields_remain(&fields)) {
        struct coverage_unit unit = {.offset = fields.rest.offset, .section = section};
        now_at_item(finder->context, 1, "units", finder->sections->units.count);
        if (!take_unit(finder, &fields, &unit) ||
            !LIST_PUSH(finder->arena, &finder->sections->units, unit)) {
            return false;
        }
        take_padding(&fields, bytes.offset);
    }
    return fields_ok(&fields);
}

static bool take_records(struct finder *finder, size_t section, struct reader bytes)
{
    struct fields fields = fields_of(finder, bytes, "functions");
    while (fields_remain(&fields)) {
        struct coverage_record record = {.offset = fields.rest.offset, .section = section};
        now_at_item(finder->context, 1, "functions", finder->sections->records.count);
        struct reader header = take_bytes(&fields, "a function's record", RECORD_SIZE_APART);
        read_name_hash(finder, &header, &record);
        now_in_function(finder->context, record.name);
        record.mapping = take_bytes(&fields, "a function's mapping", read_u32(&header));
        record.hash = read_u64(&header);
        const uint64_t filenames_hash = read_u64(&header);
        record.unit = key_map_find(&finder->units_by_hash, filenames_hash);
        if (fields_ok(&fields) && record.unit == NO_INDEX) {
            report(finder->context, RULE_COVERAGE_DANGLING_UNIT, record.offset + FILENAMES_HASH_AT,
                   "the filenames hash 0x%016" PRIx64 " is that of none of the %zu units",
                   filenames_hash, finder->sections->units.count);
            return false;
        }
        (void)LIST_PUSH(finder->arena, &finder->sections->records, record);
        take_padding(&fields, bytes.offset);
    }
    return fields_ok(&fields);
}

static bool take_all(struct finder *finder, enum section_role role,
                     bool (*take)(struct finder *, size_t, struct reader))
{
    for (size_t i = 0; i < finder->object->section_count; i++) {
        struct reader bytes;
        if (role_of(finder->object, i) == role &&
            (!object_take_contents(finder->context, finder->object, i, finder->arena, &bytes) ||
             !take(finder, i, bytes))) {
            return false;
        }
    }
    return true;
}

bool take_coverage_sections(struct context *context, const struct instrumented *program,
                            struct arena *arena, struct coverage_sections *sections)
{
    *sections = (struct coverage_sections){.program = program};
    struct finder finder = {.context = context,
                            .arena = arena,
                            .object = program->object,
                            .sections = sections,
                            .name_sizes = key_map_in(context->arena, context->hash_seed),
                            .units_by_hash = key_map_in(context->arena, context->hash_seed)};
    /* Most names have one record. */
    LIST_RESERVE(arena, &sections->records, program->names_by_hash.count);
    return take_all(&finder, ROLE_UNITS, take_units) &&
           take_all(&finder, ROLE_MAPPINGS, take_records);
}

bool peek_coverage_version(struct context *context, const struct object *object, uint32_t *version)
{
    const size_t index = find_role(object, ROLE_UNITS);
    const struct object_section *section = index != NO_INDEX ? &object->sections[index] : NULL;
    *version = 0;
    if (!section || !section->is_stored || section->is_compressed ||
        section->size < UNIT_HEADER_SIZE) {
        return true;
    }
    const struct file_range range = {"units", section->offset + VERSION_AT, 4,
                                     section->header_offset, context->arena};
    struct reader field;
    if (!object_take_range(context, object, range, &field)) {
        return false;
    }
    *version = read_u32(&field) + 1;
    return true;
}
