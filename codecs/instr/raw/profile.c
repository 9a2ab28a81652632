/* Finds the profiles in a raw file, and the sections of each. */
#include "codecs/fields/sections.h"
#include "codecs/instr/raw/raw.h"

struct magic {
    uint8_t pointer_size; /* 0 if this is no raw magic */
    bool big_endian;
};

static struct magic peek_magic(struct reader reader)
{
    reader.big_endian = false;
    const uint64_t word = read_u64(&reader);
    const bool big_endian = (word & 0xff) == 0xff;
    const uint64_t magic = big_endian ? __builtin_bswap64(word) : word;
    if (magic != RAW_MAGIC_64 && magic != RAW_MAGIC_32) {
        return (struct magic){0};
    }
    return (struct magic){magic == RAW_MAGIC_64 ? 8 : 4, big_endian};
}

enum likeness instr_raw_detect(struct bytes file)
{
    return peek_magic(reader_over(file, 0)).pointer_size > 0 ? LIKE : UNLIKE;
}

bool raw_open(struct context *context, struct raw_file *file)
{
    *file = (struct raw_file){.rest = file_reader(context)};
    const struct magic magic = peek_magic(file->rest);
    file->rest.big_endian = magic.big_endian;

    now_at(context, 0, "header");
    struct version_word word;
    if (!peek_version_word(context, file->rest, &word) ||
        !accept_version(context, word.version, VERSION_WORD_OFFSET)) {
        return false;
    }
    context->compatibility.version_at += magic.big_endian ? sizeof(uint64_t) - 1 : 0;
    file->geometry = raw_geometry_of(word.version, magic.pointer_size, magic.big_endian);
    return true;
}

/* Whether what follows a profile is another of the same geometry. */
static bool check_sequel(struct context *context, const struct raw_file *file)
{
    const struct reader rest = file->rest;
    const struct magic magic = peek_magic(rest);
    const bool cut_magic =
        rest.left < MAGIC_SIZE && bytes_start_with(context->input->bytes, reader_bytes(rest));
    if (magic.pointer_size == 0 && !cut_magic) {
        now_at_whole_file(context);
        report(context, RULE_TRAILING_BYTES, rest.offset,
               "%zu bytes follow the profile; expected zeros, another profile or the end",
               rest.left);
        return false;
    }
    if (!cut_magic && (magic.pointer_size != file->geometry.pointer_size ||
                       magic.big_endian != file->geometry.big_endian)) {
        report(context, RULE_INSTR_MIXED_PROFILES, rest.offset,
               "this profile is %d-bit %s-endian, unlike the first%s", 8 * magic.pointer_size,
               magic.big_endian ? "big" : "little", raw_describe_module(context, rest).text);
        return false;
    }
    struct version_word word;
    if (!peek_version_word(context, rest, &word)) {
        return false;
    }
    if (word.version != file->geometry.version) {
        report(context, RULE_INSTR_MIXED_PROFILES, rest.offset + VERSION_WORD_OFFSET,
               "this profile has version %u, but the first has %u%s", word.version,
               file->geometry.version, raw_describe_module(context, rest).text);
    }
    return word.version == file->geometry.version;
}

static bool take_sections(struct context *context, struct raw_profile *profile)
{
    struct raw_file *file = profile->file;
    for (enum raw_section section = 0; section < RAW_SECTION_COUNT; section++) {
        const struct raw_section_spec *spec = &raw_sections[section];
        now_at(context, 1, spec->key);
        const struct section_claim contents = {
            .name = spec->name,
            .count = profile->header[spec->count],
            .item_size = raw_item_size(&file->geometry, profile->header, section),
            .stated_at = raw_header_offset(profile, spec->count),
        };
        if (!take_section(context, &file->rest, contents, &profile->sections[section])) {
            return false;
        }
        describe_span(context, spec->key, profile->sections[section]);

        const struct section_claim padding = {
            .name = "padding",
            .count = raw_padding_after(&file->geometry, profile->header, section),
            .item_size = 1,
            .stated_at = spec->padding != NO_PADDING_FIELD
                             ? raw_header_offset(profile, spec->padding)
                             : file->rest.offset,
        };
        if (!take_section(context, &file->rest, padding, &profile->paddings[section])) {
            return false;
        }
        describe_span(context, "padding", profile->paddings[section]);
    }
    return true;
}

/* Only version 2 states the size of its value data. */
static bool check_values_fit(struct context *context, const struct raw_profile *profile)
{
    const struct section_claim claim = {"value data", profile->header[HEADER_VALUE_DATA_SIZE], 1,
                                        raw_header_offset(profile, HEADER_VALUE_DATA_SIZE), 0};
    struct reader rest = profile->file->rest;
    struct reader values;
    now_at(context, 1, "values");
    return take_section(context, &rest, claim, &values);
}

bool raw_take_header(struct context *context, struct raw_file *file, struct raw_profile *profile)
{
    *profile = (struct raw_profile){.file = file, .offset = file->rest.offset};
    struct reader header;
    if (!take_fixed_section(context, &file->rest, "header", file->geometry.header_size, &header)) {
        return false;
    }
    describe_span(context, "header", header);
    raw_read_fields(header, file->geometry.header, HEADER_FIELD_COUNT, profile->header);
    profile->flags = profile->header[HEADER_VERSION] & ~INSTR_VERSION_MASK;
    return true;
}

bool raw_next_profile(struct context *context, struct raw_file *file, struct raw_profile *profile)
{
    if (file->rest.left == 0 || context->budget->exhausted) {
        return false;
    }
    now_at_item(context, 0, "profiles", file->profile_count);
    now_at(context, 1, "header");
    return (file->profile_count++ == 0 || check_sequel(context, file)) &&
           raw_take_header(context, file, profile);
}

bool raw_find_sections(struct context *context, struct raw_profile *profile)
{
    const struct raw_file *file = profile->file;
    if (raw_id_padding(&file->geometry) == IDS_PADDED &&
        !check_binary_ids_size(context, profile->header[HEADER_BINARY_IDS_SIZE],
                               raw_header_offset(profile, HEADER_BINARY_IDS_SIZE))) {
        return false;
    }
    if (!take_sections(context, profile)) {
        return false;
    }
    profile->values_offset = file->rest.offset;
    return check_values_fit(context, profile);
}

bool raw_next_named_profile(struct context *context, struct raw_file *file,
                            struct raw_profile *profile)
{
    if (!raw_next_profile(context, file, profile)) {
        return false;
    }
    raw_find_sections(context, profile);
    return raw_has_section(profile, RAW_NAMES);
}

void raw_finish_profile(struct context *context, struct raw_profile *profile)
{
    struct reader *rest = &profile->file->rest;
    if (rest->failed) {
        return;
    }
    const uint64_t end = rest->offset;
    const uint64_t values_size = end - profile->values_offset;
    describe_section(context, "values", profile->values_offset, end);
    now_at(context, 1, "values");
    if (profile->file->geometry.header[HEADER_VALUE_DATA_SIZE].width > 0 &&
        values_size != profile->header[HEADER_VALUE_DATA_SIZE]) {
        report(context, RULE_INSTR_VALUE_BLOCK, raw_header_offset(profile, HEADER_VALUE_DATA_SIZE),
               "the header states %" PRIu64 " bytes of value data, but the functions have %" PRIu64,
               profile->header[HEADER_VALUE_DATA_SIZE], values_size);
        reader_fail(rest);
        return;
    }

    profile->zeros_after = read_zeros(rest);
    describe_section(context, "padding", end, rest->offset);
    if (rest->offset % 8 != 0 && peek_magic(*rest).pointer_size > 0) {
        /* LLVM 13 left binary ids unpadded, and 14 to 16 one-byte counters. */
        const bool by_runtime = profile->zeros_after == 0 && profile->file->geometry.version <= 8;
        now_at_item(context, 0, "profiles", profile->file->profile_count);
        report(context, by_runtime ? RULE_INSTR_UNPADDED_PROFILE : RULE_INSTR_MISALIGNED_PROFILE,
               rest->offset,
               "this profile starts at offset %" PRIu64 "; LLVM needs a multiple of 8",
               rest->offset);
    }
}

bool raw_is_correlated(const uint64_t header[HEADER_FIELD_COUNT])
{
    return header[HEADER_NUM_COUNTERS] > 0 && header[HEADER_NUM_DATA] == 0 &&
           header[HEADER_NAMES_SIZE] == 0 && header[HEADER_COUNTERS_DELTA] == 0 &&
           header[HEADER_NAMES_DELTA] == 0;
}

struct raw_vtable *raw_read_vtables(struct arena *arena, const struct raw_profile *profile)
{
    const struct raw_geometry *geometry = &profile->file->geometry;
    struct reader section = profile->sections[RAW_VTABLES];
    struct raw_vtable *vtables =
        arena_alloc(arena, profile->header[HEADER_NUM_VTABLES], sizeof *vtables);
    for (size_t i = 0; vtables && section.left > 0; i++) {
        struct reader entry = read_span(&section, geometry->vtable_size);
        vtables[i].offset = entry.offset;
        vtables[i].name_hash = read_u64(&entry);
        vtables[i].address = read_uint(&entry, geometry->pointer_size);
        vtables[i].size = read_u32(&entry);
    }
    return vtables;
}

static int compare_vtables(const void *left, const void *right)
{
    const struct raw_vtable *a = left;
    const struct raw_vtable *b = right;
    const int order = compare_u64(a->address, b->address);
    return order != 0 ? order : compare_u64(a->offset, b->offset);
}

void raw_sort_vtables(struct raw_vtable *vtables, size_t count)
{
    sort_items(vtables, count, sizeof *vtables, compare_vtables);
}
