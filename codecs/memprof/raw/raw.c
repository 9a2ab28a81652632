#include "codecs/memprof/raw/raw.h"

#include "codecs/fields/sections.h"

enum { VERSION_AT = 8, SIZE_AT = 16, SMALLEST_PROFILE = 72 };

static const struct {
    const char *name;
    const char *key;
} list_names[MEMPROF_RAW_LIST_COUNT] = {
    {"segments", "segments"}, {"MIBs", "mibs"}, {"stacks", "stacks"}};

enum likeness memprof_raw_detect(struct bytes file)
{
    return bytes_start_with(file, BYTES(MEMPROF_RAW_MAGIC)) ? LIKE : UNLIKE;
}

struct memprof_raw_geometry memprof_raw_geometry_of(uint32_t version)
{
    static const struct {
        uint8_t last_tag;
        bool has_build_ids;
        uint8_t histogram_cell_size;
    } versions[] = {
        [1] = {PROFCHECK_MIB_DATA_TYPE_ID, false, 0},
        [2] = {PROFCHECK_MIB_MAX_LIFETIME_ACCESS_DENSITY, false, 0},
        [3] = {PROFCHECK_MIB_MAX_LIFETIME_ACCESS_DENSITY, true, 0},
        [4] = {PROFCHECK_MIB_ACCESS_HISTOGRAM, true, 8},
        [5] = {PROFCHECK_MIB_ACCESS_HISTOGRAM, true, 2},
    };
    const size_t row = version < sizeof versions / sizeof *versions ? version : 0;
    return (struct memprof_raw_geometry){version, schema_until(versions[row].last_tag),
                                         versions[row].has_build_ids,
                                         versions[row].histogram_cell_size};
}

static bool check_magic(struct context *context, struct reader rest)
{
    const struct bytes magic = BYTES(MEMPROF_RAW_MAGIC);
    if (bytes_start_with(reader_bytes(rest), magic) ||
        bytes_start_with(magic, reader_bytes(rest))) {
        return true;
    }
    report(context, RULE_TRAILING_BYTES, rest.offset,
           "%zu bytes follow the dump; expected another dump or the end", rest.left);
    return false;
}

static bool take_version(struct context *context, struct reader *header, uint64_t index,
                         struct memprof_raw_view *profile)
{
    const uint64_t offset = header->offset;
    const uint64_t word = read_u64(header);
    const uint32_t version = word < UINT32_MAX ? (uint32_t)word : UINT32_MAX;
    const uint32_t first_version = index == 0 ? version : context->compatibility.version;
    if (!accept_version(context, version, offset)) {
        return false;
    }
    if (version != first_version) {
        report(context, RULE_MEMPROF_MIXED_DUMPS, offset,
               "this dump has version %u, but the first has %u", version, first_version);
        context->compatibility.version = first_version;
        return false;
    }
    profile->geometry = memprof_raw_geometry_of(version);
    return true;
}

/* Each list starts where the header says, and reaches to the next. */
static bool find_lists(struct context *context, struct reader offsets, struct reader whole,
                       struct memprof_raw_view *profile)
{
    uint64_t starts[MEMPROF_RAW_LIST_COUNT + 1] = {[MEMPROF_RAW_LIST_COUNT] = whole.left};
    for (size_t list = 0; list < MEMPROF_RAW_LIST_COUNT; list++) {
        const uint64_t field = offsets.offset;
        const uint64_t earliest = list == 0 ? MEMPROF_RAW_HEADER_SIZE : starts[list - 1] + 8;
        const uint64_t latest =
            list == 0 ? earliest : whole.left - 8 * (MEMPROF_RAW_LIST_COUNT - list);
        starts[list] = read_u64(&offsets);
        if (starts[list] < earliest || starts[list] > latest || starts[list] % 8 != 0) {
            report(context, RULE_MEMPROF_SECTION_OFFSET, field,
                   "the %s start at byte %" PRIu64
                   " of the dump; expected a multiple of 8 from %" PRIu64 " to %" PRIu64,
                   list_names[list].name, starts[list], earliest, latest);
            return false;
        }
    }
    for (size_t list = 0; list < MEMPROF_RAW_LIST_COUNT; list++) {
        struct entry_list *entries = &profile->lists[list];
        entries->rest = reader_slice(whole, starts[list], starts[list + 1] - starts[list], 1);
        describe_span(context, list_names[list].key, entries->rest);
        entries->offset = entries->rest.offset;
        entries->count = read_u64(&entries->rest);
    }
    return true;
}

static bool take_profile(struct context *context, struct reader *file, uint64_t index,
                         struct memprof_raw_view *profile)
{
    const uint64_t start = file->offset;
    struct reader ahead = *file;
    struct reader header;
    if (!check_magic(context, ahead) ||
        !take_fixed_section(context, &ahead, "header", MEMPROF_RAW_HEADER_SIZE, &header)) {
        return false;
    }
    describe_span(context, "header", header);
    read_span(&header, VERSION_AT);
    if (!take_version(context, &header, index, profile)) {
        return false;
    }
    const struct section_claim claim = {"dump", read_u64(&header), 1, start + SIZE_AT, 0};
    if (claim.count < SMALLEST_PROFILE || claim.count % 8 != 0) {
        report(context, RULE_MEMPROF_DUMP_SIZE, claim.stated_at,
               "the dump takes %" PRIu64 " bytes; expected a multiple of 8, and at least %d",
               claim.count, SMALLEST_PROFILE);
        return false;
    }
    struct reader whole;
    return take_section(context, file, claim, &whole) &&
           find_lists(context, header, whole, profile);
}

bool memprof_raw_next_profile(struct context *context, struct reader *file, uint64_t index,
                              struct memprof_raw_view *profile)
{
    if (file->left == 0 || context->budget->exhausted) {
        return false;
    }
    *profile = (struct memprof_raw_view){0};
    now_at_item(context, 0, "dumps", index);
    if (!take_profile(context, file, index, profile)) {
        reader_fail(file);
    }
    return !file->failed;
}

/* Whether the list has another entry. At its end, only padding may be left. */
static bool start_entry(struct context *context, struct memprof_raw_view *profile,
                        enum memprof_raw_list list)
{
    struct entry_list *entries = &profile->lists[list];
    if (entries->taken < entries->count) {
        now_at_item(context, 1, list_names[list].key, entries->taken++);
        return true;
    }
    if (entries->rest.left >= 8) {
        now_at(context, 1, list_names[list].key);
        report_range(context, RULE_MEMPROF_DATA_SIZE,
                     (struct suspects){entries->offset, entries->rest.offset},
                     "the %" PRIu64 " %s leave %zu bytes of their section over", entries->count,
                     list_names[list].name, entries->rest.left);
        reader_fail(&entries->rest);
    }
    return false;
}

/* `size_at` is the entry's own length field, or 0 if the entry ends before that. */
static bool finish_entry(struct context *context, const struct memprof_raw_view *profile,
                         enum memprof_raw_list list, uint64_t size_at)
{
    const struct entry_list *entries = &profile->lists[list];
    if (entries->rest.failed) {
        report(context, RULE_MEMPROF_DATA_SIZE, size_at != 0 ? size_at : entries->offset,
               "entry %" PRIu64 " of the %" PRIu64 " %s does not fit their section", entries->taken,
               entries->count, list_names[list].name);
    }
    return !entries->rest.failed;
}

bool next_segment(struct context *context, struct memprof_raw_view *profile,
                  struct segment *segment)
{
    if (!start_entry(context, profile, SEGMENTS)) {
        return false;
    }
    struct reader *rest = &profile->lists[SEGMENTS].rest;
    segment->place = rest->offset;
    segment->start = read_u64(rest);
    segment->end = read_u64(rest);
    segment->offset = read_u64(rest);
    segment->build_id_size = profile->geometry.has_build_ids ? read_u64(rest) : 0;
    segment->build_id = read_span(rest, BUILD_ID_ROOM);
    return finish_entry(context, profile, SEGMENTS, 0);
}

bool next_mib(struct context *context, struct memprof_raw_view *profile, struct mib_view *mib)
{
    /* The histogram's size and its stale address are the last two fields. */
    enum { HISTOGRAM_FIELDS_SIZE = 12 };

    if (!start_entry(context, profile, MIBS)) {
        return false;
    }
    struct reader *rest = &profile->lists[MIBS].rest;
    *mib = (struct mib_view){.place = rest->offset};
    mib->stack_id = read_u64(rest);
    mib->fields = read_span(rest, profile->geometry.schema.size);
    uint64_t size_at = 0;
    if (profile->geometry.histogram_cell_size > 0 && !rest->failed) {
        struct reader size = reader_from(mib->fields, mib->fields.left - HISTOGRAM_FIELDS_SIZE);
        size_at = size.offset;
        mib->histogram = read_array(rest, read_u32(&size), profile->geometry.histogram_cell_size);
    }
    return finish_entry(context, profile, MIBS, size_at);
}

bool next_raw_stack(struct context *context, struct memprof_raw_view *profile,
                    struct stack_view *stack)
{
    if (!start_entry(context, profile, STACKS)) {
        return false;
    }
    struct reader *rest = &profile->lists[STACKS].rest;
    stack->place = rest->offset;
    stack->id = read_u64(rest);
    const uint64_t depth = read_u64(rest);
    const uint64_t size_at = rest->failed ? 0 : stack->place + 8;
    stack->addresses = read_array(rest, depth, 8);
    return finish_entry(context, profile, STACKS, size_at);
}
