/* A gcov file, apart from its functions. */
#include "codecs/fields/sections.h"
#include "codecs/sample/gcov/gcov.h"

enum { HEADER_SIZE = 12 };

static const struct gcov_geometry shapes[] = {
    {1, true, false},
    {2, false, false},
    {3, false, true},
    {GCOV_VERSION_407, true, false},
};

const struct gcov_geometry *gcov_geometry_of(uint32_t version)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        if (shapes[i].version == version) {
            return &shapes[i];
        }
    }
    return NULL;
}

/* A .gcda file has the same magic, and may have version 407, but other tags and a time stamp. */
enum likeness gcov_detect(struct bytes file)
{
    struct reader header = reader_over(file, 0);
    if (!read_literal(&header, BYTES(GCOV_MAGIC))) {
        return UNLIKE;
    }
    uint32_t words[HEADER_SIZE / GCOV_WORD] = {0}; /* zeros where the file is cut */
    for (size_t i = 0; i < HEADER_SIZE; i++) {
        words[i / GCOV_WORD] |= (uint32_t)read_u8(&header) << 8 * (i % GCOV_WORD);
    }
    const uint32_t version = words[0];
    const uint32_t stamp = words[1];
    const uint32_t tag = words[2];
    if (tag == GCOV_TAG_NAMES || tag == GCOV_TAG_SUMMARY) {
        return LIKE;
    }
    const bool could_be_gcda = version == GCOV_VERSION_407 && (stamp != 0 || tag != 0);
    return gcov_geometry_of(version) && !could_be_gcda ? LIKE : UNLIKE;
}

static bool take_header(struct gcov_file *file)
{
    struct fields *fields = &file->fields;
    struct context *context = fields->context;
    fields_enter(fields, "header");
    take_word(fields, "the magic");
    const uint64_t version_at = fields->rest.offset;
    const uint32_t version = take_word(fields, "the version");
    const struct reader stamp = take_bytes(fields, "the stamp", GCOV_WORD);
    if (!fields_ok(fields)) {
        return false;
    }
    const struct gcov_geometry *geometry = gcov_geometry_of(version);
    if (!geometry) {
        report(context, RULE_SAMPLE_VERSION, version_at,
               "the gcov version is 0x%x; expected 1, 2, 3 or 0x%x", version, GCOV_VERSION_407);
        return false;
    }
    file->extras.geometry = *geometry;
    describe_section(context, "header", 0, HEADER_SIZE);

    struct reader first = stamp;
    if (version == GCOV_VERSION_407 && read_u8(&first) != 0) {
        report(context, RULE_SAMPLE_GCOV_FIELD, stamp.offset,
               "the byte after the version is not 0, so LLVM does not recognise the file");
    } else {
        check_padding(context, stamp);
    }
    return accept_version(context, version, version_at);
}

static void take_tag(struct fields *fields, const char *name, uint32_t tag)
{
    if (!fields_ok(fields)) {
        return;
    }
    fields_enter(fields, name);
    const uint64_t offset = fields->rest.offset;
    const uint32_t found = take_word(fields, "the tag");
    if (found != tag && fields_ok(fields)) {
        report(fields->context, RULE_SAMPLE_GCOV_FIELD, offset,
               "the tag is 0x%08x; expected 0x%08x, for the %s", found, tag, name);
        reader_fail(&fields->rest);
    }
}

struct gcov_section gcov_begin_section(struct gcov_file *file, const char *name, uint32_t tag)
{
    struct gcov_section section = {.offset = file->fields.rest.offset};
    take_tag(&file->fields, name, tag);
    section.length = take_word(&file->fields, "the length");
    return section;
}

static bool describe_since(struct fields *fields, uint64_t start)
{
    if (fields_ok(fields)) {
        describe_section(fields->context, fields->part, start, fields->rest.offset);
    }
    return fields_ok(fields);
}

/* Where lengths count bytes, writers put anything there. */
bool gcov_end_section(struct gcov_file *file, struct gcov_section section)
{
    struct fields *fields = &file->fields;
    const uint64_t words = (fields->rest.offset - section.offset) / GCOV_WORD - 2;
    if (fields_ok(fields) && file->extras.geometry.counts_words && words != section.length) {
        now_at(fields->context, 0, fields->part);
        report(fields->context, RULE_SAMPLE_GCOV_LENGTH, section.offset + GCOV_WORD,
               "the %s are said to take %u words, but take %" PRIu64, fields->part, section.length,
               words);
    }
    return describe_since(fields, section.offset);
}

static struct bytes bytes_between(struct reader start, struct reader end)
{
    return reader_bytes(read_span(&start, end.offset - start.offset));
}

static bool take_summary(struct gcov_file *file)
{
    enum { CUTOFF_SIZE = GCOV_WORD + 2 * GCOV_COUNTER };

    struct fields *fields = &file->fields;
    const struct reader start = fields->rest;
    take_tag(fields, "summary", GCOV_TAG_SUMMARY);
    take_bytes(fields, "the totals", (uint64_t)SAMPLE_SUMMARY_FIELD_COUNT * GCOV_COUNTER);
    for (uint64_t left = take_fixed(fields, "the number of cutoffs", GCOV_COUNTER);
         left > 0 && fields_ok(fields); left--) {
        take_bytes(fields, "a cutoff", CUTOFF_SIZE);
    }
    file->extras.summary = bytes_between(start, fields->rest);
    return describe_since(fields, start.offset);
}

static struct bytes take_gcov_string(struct gcov_file *file)
{
    struct fields *fields = &file->fields;
    const bool counts_words = file->extras.geometry.counts_words;
    const uint64_t offset = fields->rest.offset;
    const uint64_t length = take_word(fields, "a string's length");
    /* The padding of the first name, which is empty, runs into the next length. */
    if (!counts_words && length != 0 && length % (1 << 24) == 0) {
        report(fields->context, RULE_SAMPLE_GCOV_STRING, offset,
               "the strings are padded to words, but version %u counts them in bytes",
               file->extras.geometry.version);
        reader_fail(&fields->rest);
    }
    struct reader stored = take_bytes(fields, "a string", length * (counts_words ? GCOV_WORD : 1));
    const size_t size = stored.left;
    bool terminated = false;
    const struct reader text = read_until(&stored, 0, &terminated);
    if (fields_ok(fields) && (!terminated || stored.left >= (counts_words ? GCOV_WORD : 1))) {
        report_range(fields->context, RULE_SAMPLE_GCOV_STRING,
                     (struct suspects){offset, fields->rest.offset},
                     "a string is said to take %zu bytes, but %s", size,
                     terminated ? "ends sooner" : "has no zero byte among them");
        reader_fail(&fields->rest);
    } else {
        check_padding(fields->context, stored);
    }
    return reader_bytes(text);
}

static void take_sources(struct gcov_file *file)
{
    struct fields *fields = &file->fields;
    for (uint32_t left = take_word(fields, "the number of source files");
         left > 0 && fields_ok(fields); left--) {
        (void)LIST_PUSH(fields->context->arena, &file->extras.sources, take_gcov_string(file));
    }
}

static void take_name_source(struct gcov_file *file)
{
    struct fields *fields = &file->fields;
    const uint64_t offset = fields->rest.offset;
    const uint32_t index = take_word(fields, "a name's source file");
    if (index != UINT32_MAX) {
        expect_index(fields, "source", index, file->extras.sources.count, offset);
    }
    (void)LIST_PUSH(fields->context->arena, &file->extras.name_sources, index);
}

static bool take_names(struct gcov_file *file)
{
    struct fields *fields = &file->fields;
    const struct gcov_section section = gcov_begin_section(file, "names", GCOV_TAG_NAMES);
    file->extras.names_length = section.length;
    if (file->extras.geometry.has_sources) {
        take_sources(file);
    }
    const uint32_t count = take_word(fields, "the number of names");
    for (uint32_t i = 0; i < count && fields_ok(fields); i++) {
        now_at_item(fields->context, 0, "names", i);
        (void)LIST_PUSH(fields->context->arena, &file->tables.names, take_gcov_string(file));
        if (file->extras.geometry.has_sources) {
            take_name_source(file);
        }
    }
    return gcov_end_section(file, section);
}

bool gcov_open(struct context *context, struct gcov_file *file)
{
    *file = (struct gcov_file){.fields = fields_of_file(context, &sample_field_rules)};
    return take_header(file) && (!file->extras.geometry.has_sources || take_summary(file)) &&
           take_names(file);
}

/* Only a branch of GCC 4 had module groups. Their stated length is wrong, so they are taken to
 * reach to the working set, whose size is fixed. */
static bool take_modules(struct gcov_file *file)
{
    enum { WORKING_SET_SIZE = (2 + GCOV_WORKING_SET_WORDS) * GCOV_WORD };

    struct fields *fields = &file->fields;
    const struct gcov_section section = gcov_begin_section(file, "modules", GCOV_TAG_MODULES);
    if (take_word(fields, "the number of modules") > 0) {
        const size_t left = fields->rest.left;
        take_bytes(fields, "the modules",
                   left > WORKING_SET_SIZE ? left - WORKING_SET_SIZE : WORKING_SET_SIZE);
    }
    return describe_since(fields, section.offset);
}

/* GCC has stopped reading it, and some writers of the later versions put a stub there. */
static bool take_working_set(struct gcov_file *file)
{
    struct fields *fields = &file->fields;
    const struct gcov_section section =
        gcov_begin_section(file, "working set", GCOV_TAG_WORKING_SET);
    const bool is_stub =
        !file->extras.geometry.counts_words && section.length < GCOV_WORKING_SET_WORDS;
    take_bytes(fields, "the entries",
               is_stub ? fields->rest.left : (size_t)GCOV_WORKING_SET_WORDS * GCOV_WORD);
    return describe_since(fields, section.offset);
}

bool gcov_take_trailer(struct gcov_file *file)
{
    file->extras.trailer = reader_bytes(file->fields.rest);
    return take_modules(file) && take_working_set(file) && expect_end(&file->fields);
}
