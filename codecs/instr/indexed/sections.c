/* Finds the sections of an indexed profile. Writers leave no gaps, so each section is taken from
 * where the last one ended, and the header's offset for it must agree. */
#include "codecs/fields/sections.h"
#include "codecs/instr/binary_ids.h"
#include "codecs/instr/indexed/indexed.h"

enum { TWO_COUNTS_SIZE = 16 };

static const uint8_t field_since[INDEXED_FIELD_COUNT] = {
    [INDEXED_MEMPROF_OFFSET] = INDEXED_MEMPROF_SINCE,
    [INDEXED_BINARY_IDS_OFFSET] = INDEXED_BINARY_IDS_SINCE,
    [INDEXED_TRACES_OFFSET] = INDEXED_TRACES_SINCE,
    [INDEXED_VTABLE_NAMES_OFFSET] = INDEXED_VTABLE_NAMES_SINCE,
};

size_t indexed_field_count(uint32_t version)
{
    size_t count = 0;
    while (count < INDEXED_FIELD_COUNT && field_since[count] <= version) {
        count++;
    }
    return count;
}

uint64_t indexed_possible_flags(uint32_t version)
{
    uint64_t possible = ~FLAG_DEBUG_INFO;
    if (version < INDEXED_SUMMARY_SINCE) {
        possible &= ~FLAG_CONTEXT_SENSITIVE; /* the compiler would ask for a summary of those */
    }
    if (version < INDEXED_MEMPROF_SINCE) {
        possible &= ~FLAG_MEMPROF;
    }
    if (version < INDEXED_TRACES_SINCE) {
        possible &= ~FLAG_TEMPORAL;
    }
    return possible;
}

bool indexed_has_section(uint32_t version, uint64_t flags, enum indexed_field field)
{
    static const uint64_t needs_flag[INDEXED_FIELD_COUNT] = {
        [INDEXED_MEMPROF_OFFSET] = FLAG_MEMPROF,
        [INDEXED_TRACES_OFFSET] = FLAG_TEMPORAL,
    };
    return version >= field_since[field] && (flags & needs_flag[field]) == needs_flag[field];
}

static bool has_section(const struct indexed_file *file, enum indexed_field field)
{
    return indexed_has_section(file->version, file->flags, field);
}

enum likeness indexed_detect(struct bytes file)
{
    struct reader reader = reader_over(file, 0);
    return read_u64(&reader) == INDEXED_MAGIC ? LIKE : UNLIKE;
}

bool indexed_take_header(struct context *context, struct indexed_file *file)
{
    *file = (struct indexed_file){.rest = file_reader(context)};
    now_at(context, 0, "header");
    struct version_word word;
    if (!peek_version_word(context, file->rest, &word) ||
        !accept_version(context, word.version, VERSION_WORD_OFFSET)) {
        return false;
    }
    file->version = word.version;
    file->flags = word.flags;

    const size_t count = indexed_field_count(file->version);
    struct reader header;
    if (!take_fixed_section(context, &file->rest, "header", 8 * (uint64_t)count, &header)) {
        return false;
    }
    describe_span(context, "header", header);
    for (size_t field = 0; field < count; field++) {
        file->header[field] = read_u64(&header);
    }
    return true;
}

/* The last section start that the header puts inside the file. */
static uint64_t last_landmark(const struct context *context, const struct indexed_file *file)
{
    uint64_t landmark = 0;
    for (enum indexed_field field = INDEXED_HASH_OFFSET; field < INDEXED_FIELD_COUNT; field++) {
        const uint64_t offset = file->header[field];
        if (offset <= context->input->size && offset > landmark) {
            landmark = offset;
        }
    }
    return landmark;
}

static bool take_summary(struct context *context, struct indexed_file *file, const char *key)
{
    struct summary_view *summary = &file->summaries[file->summary_count];
    *summary = (struct summary_view){.key = key, .offset = file->rest.offset};
    now_at(context, 0, key);

    struct reader counts;
    if (!take_fixed_section(context, &file->rest, "summary", TWO_COUNTS_SIZE, &counts)) {
        return false;
    }
    const uint64_t field_count = read_u64(&counts);
    if (field_count != SUMMARY_FIELD_COUNT) {
        report(context, RULE_INSTR_SUMMARY_FIELDS, summary->offset,
               "the summary has %" PRIu64 " fields; expected %d", field_count, SUMMARY_FIELD_COUNT);
        return false;
    }
    const struct section_claim entries = {"summary's cutoffs", read_u64(&counts),
                                          SUMMARY_ENTRY_SIZE, summary->offset + 8,
                                          last_landmark(context, file)};
    if (!take_fixed_section(context, &file->rest, "summary", 8 * field_count, &summary->fields) ||
        !take_section(context, &file->rest, entries, &summary->entries)) {
        return false;
    }
    describe_section(context, key, summary->offset, file->rest.offset);
    file->summary_count++;
    return true;
}

static bool take_summaries(struct context *context, struct indexed_file *file)
{
    if (file->version < INDEXED_SUMMARY_SINCE) {
        return true;
    }
    return take_summary(context, file, "summary") &&
           (!(file->flags & FLAG_CONTEXT_SENSITIVE) || take_summary(context, file, "cs_summary"));
}

/* Whether a directory at the stated offset would end where the next section starts. */
static bool directory_fits_header(const struct indexed_file *file)
{
    uint64_t end = reader_end(file->rest);
    if (has_section(file, INDEXED_MEMPROF_OFFSET)) {
        end = file->header[INDEXED_MEMPROF_OFFSET];
    } else if (has_section(file, INDEXED_BINARY_IDS_OFFSET)) {
        end = file->header[INDEXED_BINARY_IDS_OFFSET];
    }
    return on_disk_table_directory_spans(file->rest, file->header[INDEXED_HASH_OFFSET], end);
}

static bool check_directory_offset(struct context *context, const struct indexed_file *file)
{
    const uint64_t stated = file->header[INDEXED_HASH_OFFSET];
    const uint64_t stated_at = indexed_field_offset(INDEXED_HASH_OFFSET);
    const uint64_t found =
        directory_fits_header(file) ? 0 : on_disk_table_find_directory(file->rest, NAME_KEYS);
    now_at(context, 0, "header");
    if (found != 0 && found != stated) {
        report(context, RULE_INSTR_SECTION_OFFSET, stated_at,
               "the header puts the hash table's directory at offset %" PRIu64
               ", but it is at %" PRIu64,
               stated, found);
        return false;
    }
    if (stated % 8 != 0 || stated < file->rest.offset) {
        report(context, RULE_INSTR_SECTION_OFFSET, stated_at,
               "the header puts the hash table's directory at offset %" PRIu64
               "; expected a multiple of 8, from %" PRIu64 " on",
               stated, file->rest.offset);
        return false;
    }
    return true;
}

bool indexed_find_table(struct context *context, struct indexed_file *file)
{
    if (!take_summaries(context, file) || !check_directory_offset(context, file)) {
        return false;
    }
    now_at(context, 0, "buckets");
    const struct section_claim claim = {
        .name = "function records",
        .count = file->header[INDEXED_HASH_OFFSET] - file->rest.offset,
        .item_size = 1,
        .stated_at = indexed_field_offset(INDEXED_HASH_OFFSET),
    };
    struct reader buckets;
    if (!take_section(context, &file->rest, claim, &buckets)) {
        return false;
    }
    describe_span(context, "buckets", buckets);

    now_at(context, 0, "directory");
    if (!on_disk_table_open(context, &file->table, buckets, &file->rest,
                            last_landmark(context, file), NAME_KEYS)) {
        return false;
    }
    describe_span(context, "directory", file->table.directory);
    return true;
}

static bool check_section_offset(struct context *context, const struct indexed_file *file,
                                 enum indexed_field field, const char *name, struct reader rest)
{
    if (file->header[field] != rest.offset) {
        /* A zeroed size makes the section before end early. */
        const bool may_end_early = reader_from(rest, file->header[field] - rest.offset).left >= 8;
        const struct suspects suspects = {indexed_field_offset(field),
                                          may_end_early ? rest.offset : ONLY_THIS_FIELD};
        now_at(context, 0, "header");
        report_range(context, RULE_INSTR_SECTION_OFFSET, suspects,
                     "the header puts the %s at offset %" PRIu64
                     ", but the section before ends at %" PRIu64,
                     name, file->header[field], rest.offset);
    }
    return file->header[field] == rest.offset;
}

/* The section has no size of its own: it reaches to the binary ids, or to the end. */
static bool take_memprof(struct context *context, const struct indexed_file *file,
                         struct reader *rest, struct indexed_tail *tail)
{
    now_at(context, 0, "memprof");
    if (!check_section_offset(context, file, INDEXED_MEMPROF_OFFSET, "MemProf section", *rest)) {
        return false;
    }
    const uint64_t stated_at = indexed_field_offset(INDEXED_BINARY_IDS_OFFSET);
    const uint64_t end = has_section(file, INDEXED_BINARY_IDS_OFFSET)
                             ? file->header[INDEXED_BINARY_IDS_OFFSET]
                             : reader_end(*rest);
    if (end < rest->offset) {
        return check_section_offset(context, file, INDEXED_BINARY_IDS_OFFSET, "binary ids", *rest);
    }
    const struct section_claim claim = {"MemProf section", end - rest->offset, 1, stated_at,
                                        last_landmark(context, file)};
    return take_section(context, rest, claim, &tail->memprof);
}

/* A 64-bit size, that many bytes, and padding. */
static bool take_sized(struct context *context, const struct indexed_file *file,
                       enum indexed_field field, struct reader *rest, struct reader *contents)
{
    const bool is_ids = field == INDEXED_BINARY_IDS_OFFSET;
    const char *name = is_ids ? "binary ids" : "vtable names";
    const char *key = is_ids ? "binary_ids" : "vtable_names";
    const uint64_t start = rest->offset;
    now_at(context, 0, key);

    struct reader part;
    if (!check_section_offset(context, file, field, name, *rest) ||
        !take_fixed_section(context, rest, name, 8, &part)) {
        return false;
    }
    const struct section_claim claim = {name, read_u64(&part), 1, start,
                                        last_landmark(context, file)};
    if ((is_ids && !check_binary_ids_size(context, claim.count, start)) ||
        !take_section(context, rest, claim, contents) ||
        !take_fixed_section(context, rest, "padding", padding_to_8(claim.count), &part)) {
        return false;
    }
    check_padding(context, part);
    describe_section(context, key, start, rest->offset);
    return true;
}

static bool take_traces(struct context *context, const struct indexed_file *file,
                        struct reader *rest, struct indexed_tail *tail)
{
    const char *name = "temporal traces";
    now_at(context, 0, "traces");
    tail->traces_offset = rest->offset;
    struct reader counts;
    if (!check_section_offset(context, file, INDEXED_TRACES_OFFSET, name, *rest) ||
        !take_fixed_section(context, rest, name, TWO_COUNTS_SIZE, &counts)) {
        return false;
    }
    const uint64_t trace_count = read_u64(&counts);
    tail->trace_stream_size = read_u64(&counts);

    for (uint64_t i = 0; i < trace_count; i++) {
        now_at_item(context, 0, "traces", i);
        if (!take_fixed_section(context, rest, name, TWO_COUNTS_SIZE, &counts)) {
            return false;
        }
        struct trace_view trace = {.weight = read_u64(&counts)};
        const uint64_t length_at = counts.offset;
        const struct section_claim claim = {name, read_u64(&counts), 8, length_at, 0};
        if (!take_section(context, rest, claim, &trace.name_hashes) ||
            !LIST_PUSH(context->arena, &tail->traces, trace)) {
            return false;
        }
    }
    describe_section(context, "traces", tail->traces_offset, rest->offset);
    return true;
}

bool indexed_take_tail(struct context *context, const struct indexed_file *file,
                       struct indexed_tail *tail)
{
    *tail = (struct indexed_tail){0};
    struct reader rest = file->rest;
    if (has_section(file, INDEXED_MEMPROF_OFFSET) && !take_memprof(context, file, &rest, tail)) {
        return false;
    }
    if (has_section(file, INDEXED_BINARY_IDS_OFFSET) &&
        !take_sized(context, file, INDEXED_BINARY_IDS_OFFSET, &rest, &tail->binary_ids)) {
        return false;
    }
    if (has_section(file, INDEXED_VTABLE_NAMES_OFFSET) &&
        !take_sized(context, file, INDEXED_VTABLE_NAMES_OFFSET, &rest, &tail->vtable_names)) {
        return false;
    }
    if (has_section(file, INDEXED_TRACES_OFFSET) && !take_traces(context, file, &rest, tail)) {
        return false;
    }
    if (rest.left > 0) {
        now_at_whole_file(context);
        /* Only the traces have counts that, once zeroed, leave bytes over. */
        const uint64_t end =
            has_section(file, INDEXED_TRACES_OFFSET) ? ONLY_THIS_FIELD : NOT_THE_TAIL;
        report_range(context, RULE_TRAILING_BYTES, (struct suspects){rest.offset, end},
                     "%zu bytes follow the last section; expected the end of the file", rest.left);
    }
    return rest.left == 0;
}
