/* Finds the parts of a MemProf section. Writers leave no gaps, so each part is taken from where
 * the last one ended, and the header's offset for it must agree. */
#include "codecs/memprof/section/section.h"

#include "codecs/fields/sections.h"

/* V0 has no version word. It starts with an offset, which is past its own header. */
enum { SMALLEST_V0_OFFSET = 24 };

struct offset_field {
    uint64_t value;
    uint64_t offset;
};

struct parser {
    struct context *context;
    struct memprof_section *section;
    struct reader rest;
    uint64_t start;
};

static bool take_offsets(struct parser *parser, struct offset_field *fields, size_t count)
{
    struct reader header;
    if (!take_fixed_section(parser->context, &parser->rest, "MemProf header", 8 * count, &header)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        fields[i].offset = header.offset;
        fields[i].value = read_u64(&header);
    }
    return true;
}

static bool take_summary(struct parser *parser)
{
    struct context *context = parser->context;
    const uint64_t count_at = parser->rest.offset;
    struct reader count;
    now_at(context, 1, "summary");
    if (!take_fixed_section(context, &parser->rest, "MemProf summary", 4, &count)) {
        return false;
    }
    const struct section_claim claim = {"MemProf summary", read_u32(&count), 8, count_at, 0};
    if (claim.count < SUMMARY_FIELDS) {
        report(context, RULE_MEMPROF_SUMMARY, count_at,
               "the summary has %" PRIu64 " fields; expected at least %d", claim.count,
               SUMMARY_FIELDS);
        return false;
    }
    return take_section(context, &parser->rest, claim, &parser->section->summary);
}

static bool add_tag(struct context *context, struct mib_schema *schema, struct reader *tags)
{
    const uint64_t offset = tags->offset;
    const uint64_t tag = read_u64(tags);
    const bool known = tag >= 1 && tag <= LAST_MIB_TAG;
    if (!known || schema_has(schema, (unsigned)tag)) {
        report(context, RULE_MEMPROF_SCHEMA, offset,
               "the field tag %" PRIu64 " is %s; expected 1 to %d, each at most once", tag,
               known ? "repeated" : "unknown", LAST_MIB_TAG);
        return false;
    }
    if (tag >= PROFCHECK_MIB_ACCESS_HISTOGRAM_SIZE) {
        require_feature(context, &memprof_histograms, offset);
    } else if (tag >= PROFCHECK_MIB_TOTAL_ACCESS_DENSITY) {
        require_feature(context, &memprof_densities, offset);
    }
    schema_add(schema, (unsigned)tag);
    return true;
}

/* The last part of every version's header. */
static bool take_schema(struct parser *parser)
{
    struct context *context = parser->context;
    const uint64_t count_at = parser->rest.offset;
    struct reader tags;
    parser->section->schema_offset = count_at;
    now_at(context, 1, "schema");
    if (!take_fixed_section(context, &parser->rest, "MemProf schema", 8, &tags)) {
        return false;
    }
    const uint64_t count = read_u64(&tags);
    if (count > LAST_MIB_TAG) {
        report(context, RULE_MEMPROF_SCHEMA, count_at,
               "the schema has %" PRIu64 " fields; expected at most %d", count, LAST_MIB_TAG);
        return false;
    }
    if (!take_fixed_section(context, &parser->rest, "MemProf schema", 8 * count, &tags)) {
        return false;
    }
    while (tags.left > 0) {
        if (!add_tag(context, &parser->section->schema, &tags)) {
            return false;
        }
    }
    describe_section(context, "memprof_header", parser->start, parser->rest.offset);
    return true;
}

static bool check_start(struct parser *parser, struct offset_field field, const char *name)
{
    if (field.value != parser->rest.offset) {
        now_at(parser->context, 1, "header");
        report(parser->context, RULE_MEMPROF_SECTION_OFFSET, field.offset,
               "the header puts the %s at offset %" PRIu64 ", but the part before ends at %" PRIu64,
               name, field.value, parser->rest.offset);
    }
    return field.value == parser->rest.offset;
}

struct part {
    const char *name;
    const char *label; /* in a path */
    const char *key;   /* in the map of sections */
};

/* Takes the whole items that lie before the offset in `end`. */
static bool take_until_offset(struct parser *parser, struct offset_field end, struct part part,
                              size_t item_size, struct reader *bytes)
{
    struct context *context = parser->context;
    const uint64_t size = end.value - parser->rest.offset;
    const bool may_be_cut = reader_end(parser->rest) == context->input->size;
    if (end.value < parser->rest.offset || (size > parser->rest.left && !may_be_cut)) {
        report(context, RULE_MEMPROF_SECTION_OFFSET, end.offset,
               "the header ends the %s at offset %" PRIu64 "; expected %" PRIu64 " to %" PRIu64,
               part.name, end.value, parser->rest.offset, reader_end(parser->rest));
        return false;
    }
    if (size % item_size != 0) {
        report(context, RULE_MEMPROF_SECTION_OFFSET, end.offset,
               "the header gives the %s %" PRIu64 " bytes; expected a multiple of %zu", part.name,
               size, item_size);
        return false;
    }
    const struct section_claim claim = {part.name, size, 1, end.offset, 0};
    return take_section(context, &parser->rest, claim, bytes);
}

static bool take_array_part(struct parser *parser, struct offset_field end, struct part part,
                            size_t item_size, struct reader *array)
{
    now_at(parser->context, 1, "header");
    if (!take_until_offset(parser, end, part, item_size, array)) {
        return false;
    }
    describe_span(parser->context, part.key, *array);
    return true;
}

/* `next` is where the header puts the part after the table. */
static bool take_table(struct parser *parser, struct offset_field directory, uint64_t next,
                       struct part part, enum table_keys keys, struct on_disk_table *table)
{
    struct context *context = parser->context;
    const uint64_t start = parser->rest.offset;
    const uint64_t found = on_disk_table_directory_spans(parser->rest, directory.value, next)
                               ? 0
                               : on_disk_table_find_directory(parser->rest, keys);
    now_at(context, 1, "header");
    if (found != 0 && found != directory.value) {
        report(context, RULE_MEMPROF_SECTION_OFFSET, directory.offset,
               "the header puts the directory of the %s at offset %" PRIu64
               ", but it is at %" PRIu64,
               part.name, directory.value, found);
        return false;
    }
    if (directory.value % 8 != 0) {
        report(context, RULE_MEMPROF_SECTION_OFFSET, directory.offset,
               "the header puts the directory of the %s at offset %" PRIu64
               "; expected a multiple of 8",
               part.name, directory.value);
        return false;
    }
    struct reader buckets;
    if (!take_until_offset(parser, directory, part, 1, &buckets)) {
        return false;
    }
    now_at(context, 1, part.label);
    if (!on_disk_table_open(context, table, buckets, &parser->rest, 0, keys)) {
        return false;
    }
    describe_section(context, part.key, start, parser->rest.offset);
    return true;
}

static const struct part records_part = {"MemProf records", "records", "memprof_records"};
static const struct part frames_part = {"frames", "frames", "memprof_frames"};
static const struct part stacks_part = {"call stacks", "stacks", "memprof_stacks"};

enum { RECORD_DIRECTORY, FRAME_BUCKETS, FRAME_DIRECTORY, STACK_BUCKETS, STACK_DIRECTORY };

static bool take_records_and_frames(struct parser *parser, const struct offset_field *header,
                                    uint64_t next)
{
    struct memprof_section *section = parser->section;
    return take_schema(parser) &&
           take_table(parser, header[RECORD_DIRECTORY], header[FRAME_BUCKETS].value, records_part,
                      NUMBER_KEYS, &section->records) &&
           check_start(parser, header[FRAME_BUCKETS], frames_part.name) &&
           take_table(parser, header[FRAME_DIRECTORY], next, frames_part, NUMBER_KEYS,
                      &section->frames);
}

static bool take_v0_or_v1(struct parser *parser)
{
    struct offset_field header[FRAME_DIRECTORY + 1];
    return take_offsets(parser, header, COUNT_OF(header)) &&
           take_records_and_frames(parser, header, reader_end(parser->rest));
}

static bool take_v2(struct parser *parser)
{
    struct offset_field header[STACK_DIRECTORY + 1];
    return take_offsets(parser, header, COUNT_OF(header)) &&
           take_records_and_frames(parser, header, header[STACK_BUCKETS].value) &&
           check_start(parser, header[STACK_BUCKETS], stacks_part.name) &&
           take_table(parser, header[STACK_DIRECTORY], reader_end(parser->rest), stacks_part,
                      BARE_NUMBER_KEYS, &parser->section->stacks);
}

enum { RADIX_ARRAY, RADIX_RECORD_BUCKETS, RADIX_RECORD_DIRECTORY, DATA_ACCESS };

static bool take_arrays_and_records(struct parser *parser, const struct offset_field *header,
                                    uint64_t next)
{
    struct memprof_section *section = parser->section;
    return take_schema(parser) &&
           take_array_part(parser, header[RADIX_ARRAY], frames_part, FRAME_SIZE,
                           &section->frame_array) &&
           take_array_part(parser, header[RADIX_RECORD_BUCKETS], stacks_part, RADIX_WORD_SIZE,
                           &section->radix_array) &&
           take_table(parser, header[RADIX_RECORD_DIRECTORY], next, records_part, NUMBER_KEYS,
                      &section->records);
}

static bool take_v3(struct parser *parser)
{
    struct offset_field header[RADIX_RECORD_DIRECTORY + 1];
    return take_offsets(parser, header, COUNT_OF(header)) &&
           take_arrays_and_records(parser, header, reader_end(parser->rest));
}

static bool take_v4(struct parser *parser)
{
    struct memprof_section *section = parser->section;
    struct offset_field header[DATA_ACCESS + 1];
    if (!take_offsets(parser, header, COUNT_OF(header)) || !take_summary(parser)) {
        return false;
    }
    section->has_data_access = header[DATA_ACCESS].value != 0;
    if (!section->has_data_access) {
        return take_arrays_and_records(parser, header, reader_end(parser->rest));
    }
    if (!take_arrays_and_records(parser, header, header[DATA_ACCESS].value) ||
        !check_start(parser, header[DATA_ACCESS], "data-access profile")) {
        return false;
    }
    section->data_access = read_span(&parser->rest, parser->rest.left);
    describe_span(parser->context, "memprof_data", section->data_access);
    return true;
}

static const struct {
    bool (*read)(struct parser *);
    struct feature feature;
} versions[] = {
    {take_v0_or_v1, {"MemProf version 0", RELEASES(15, 19)}},
    {take_v0_or_v1, {"MemProf version 1", RELEASES(19, 19)}},
    {take_v2, {"MemProf version 2", RELEASES_SINCE(19)}},
    {take_v3, {"MemProf version 3", RELEASES_SINCE(19)}},
    {take_v4, {"MemProf version 4", RELEASES_SINCE(21)}},
};

release_set memprof_version_readers(uint32_t version)
{
    return version < COUNT_OF(versions) ? versions[version].feature.readers : 0;
}

static bool take_version(struct parser *parser)
{
    struct context *context = parser->context;
    struct reader ahead = parser->rest;
    struct reader first;
    if (!take_fixed_section(context, &ahead, "MemProf header", 8, &first)) {
        return false;
    }
    const uint64_t word = read_u64(&first);
    if (word == 0) {
        report(context, RULE_VERSION_ZERO, parser->start,
               "the MemProf section starts with 0; expected a version or an offset");
        return false;
    }
    if (word < SMALLEST_V0_OFFSET) {
        parser->section->version = (uint32_t)word;
        parser->rest = ahead;
    }
    const uint32_t version = parser->section->version;
    context->compatibility.has_section_version = true;
    context->compatibility.section_version = version;
    if (version >= COUNT_OF(versions)) {
        report(context, RULE_VERSION_NEWER, parser->start,
               "MemProf version %u is newer than version %zu, the newest known (LLVM %d)", version,
               COUNT_OF(versions) - 1, PROFCHECK_NEWEST_LLVM);
        return false;
    }
    require_feature(context, &versions[version].feature, parser->start);
    return true;
}

bool memprof_open_section(struct context *context, struct reader bytes,
                          struct memprof_section *section)
{
    *section = (struct memprof_section){0};
    struct parser parser = {context, section, bytes, bytes.offset};
    now_at(context, 0, "memprof");
    now_at(context, 1, "header");
    if (!take_version(&parser) || !versions[section->version].read(&parser)) {
        return false;
    }
    if (parser.rest.left > 0) {
        now_at(context, 0, "memprof");
        report_range(context, RULE_MEMPROF_SECTION_OFFSET,
                     (struct suspects){parser.rest.offset, NOT_THE_TAIL},
                     "the section's last part ends here, %zu bytes before the section does",
                     parser.rest.left);
    }
    return parser.rest.left == 0;
}
