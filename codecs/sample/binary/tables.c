#include "codecs/base/sorting.h"
#include "codecs/llvm/expansion.h"
#include "codecs/sample/binary/binary.h"

const char *const sample_summary_field_names[SAMPLE_SUMMARY_FIELD_COUNT] = {
    "the sum of the counts", "the largest count", "the largest head count", "the number of lines",
    "the number of functions"};

bool take_sample_header(struct fields *fields)
{
    enum { FIRST_VERSION = 100, FIRST_WITH_SUMMARY = 103 };

    fields_enter(fields, "header");
    take_bytes(fields, "the magic", sizeof SAMPLE_RAW_MAGIC - 1);
    const uint64_t offset = fields->rest.offset;
    const uint32_t version = take_uleb32(fields, "the version");
    if (!fields_ok(fields)) {
        return false;
    }
    if (version >= FIRST_VERSION && version < FIRST_WITH_SUMMARY) {
        report(fields->context, RULE_SAMPLE_VERSION, offset,
               "version %u is older than version %d, the oldest known", version,
               FIRST_WITH_SUMMARY);
        return false;
    }
    return accept_version(fields->context, version, offset);
}

bool take_sample_summary(struct fields *fields, struct sample_summary *summary)
{
    *summary = (struct sample_summary){0};
    for (int field = 0; field < SAMPLE_SUMMARY_FIELD_COUNT; field++) {
        summary->offsets[field] = fields->rest.offset;
        summary->fields[field] = take_uleb64(fields, sample_summary_field_names[field]);
    }
    summary->cutoff_count_offset = fields->rest.offset;
    const uint32_t count = take_uleb32(fields, "the number of cutoffs");
    for (uint32_t i = 0; i < count && fields_ok(fields); i++) {
        now_at_item(fields->context, 1, "cutoffs", i);
        struct sample_cutoff cutoff = {.offset = fields->rest.offset};
        cutoff.share = take_uleb64(fields, "a cutoff");
        cutoff.min_count = take_uleb64(fields, "a cutoff's minimum count");
        cutoff.lines = take_uleb64(fields, "a cutoff's number of lines");
        cutoff.end = fields->rest.offset;
        charge_expansion(fields->context, EXPANSION_OF_LINE);
        (void)LIST_PUSH(fields->context->arena, &summary->cutoffs, cutoff);
    }
    return fields_ok(fields);
}

static struct bytes take_hash(struct fields *fields, enum sample_name_form form)
{
    const uint64_t offset = fields->rest.offset;
    const uint64_t hash = form == NAMES_AS_WORDS ? take_fixed(fields, "a name's hash", 8)
                                                 : take_uleb64(fields, "a name's hash");
    if (fields_ok(fields) && (hash == 0 || is_reserved_key(hash))) {
        report(fields->context, RULE_SAMPLE_RESERVED_HASH, offset,
               "a name's hash is 0x%" PRIx64 ", which LLVM reserves", hash);
        reader_fail(&fields->rest);
    }
    return sample_store_hash(fields->context->arena, hash);
}

bool take_sample_names(struct fields *fields, enum sample_name_form form,
                       struct sample_tables *tables)
{
    tables->hashed = form != NAMES_AS_STRINGS;
    tables->names_rise = true;
    const uint32_t count = take_uleb32(fields, "the number of names");
    for (uint32_t i = 0; i < count && fields_ok(fields); i++) {
        now_at_item(fields->context, 0, fields->part, i);
        const struct bytes name =
            tables->hashed ? take_hash(fields, form) : take_string(fields, "a name");
        charge_listed_name(fields->context, name.size);
        tables->names_rise =
            tables->names_rise && (i == 0 || bytes_compare(tables->names.items[i - 1], name) < 0);
        (void)LIST_PUSH(fields->context->arena, &tables->names, name);
        const bool is_usual = name.size <= UINT8_MAX && byte_at(name, 0) != '[';
        (void)LIST_PUSH(fields->context->arena, &tables->usual_sizes,
                        is_usual ? (uint8_t)name.size : 0);
    }
    return fields_ok(fields);
}

static struct sample_frame take_frame(struct fields *fields, const struct sample_tables *tables)
{
    struct sample_frame frame = {.name = take_name_index(fields, tables)};
    const uint64_t offset = fields->rest.offset;
    frame.location.line = take_uleb32(fields, "a line");
    frame.location.discriminator = take_uleb32(fields, "a discriminator");
    if (fields_ok(fields)) {
        charge_expansion(fields->context, sample_frame_expansion(tables, &frame));
    }
    if (frame.location.line > SAMPLE_MAX_LINE) {
        report(fields->context, RULE_SAMPLE_LINE, offset,
               "a frame is at line %u; expected at most %d", frame.location.line, SAMPLE_MAX_LINE);
    }
    return frame;
}

bool take_sample_contexts(struct fields *fields, struct sample_tables *tables)
{
    struct arena *arena = fields->context->arena;
    LIST(struct sample_frame) frames = {0};
    const uint32_t count = take_uleb32(fields, "the number of contexts");
    for (uint32_t i = 0; i < count && fields_ok(fields); i++) {
        now_at_item(fields->context, 0, fields->part, i);
        const uint64_t offset = fields->rest.offset;
        const uint32_t frame_count = take_uleb32(fields, "the number of frames");
        if (frame_count == 0 && fields_ok(fields)) {
            report(fields->context, RULE_SAMPLE_CONTEXT, offset, "a context has no frames");
            return false;
        }
        charge_expansion(fields->context, EXPANSION_OF_LISTED_NAME);
        frames.count = 0;
        while (frames.count < frame_count && fields_ok(fields)) {
            (void)LIST_PUSH(arena, &frames, take_frame(fields, tables));
        }
        const struct sample_frames kept = {
            arena_copy(arena, frames.items, frames.count, sizeof *frames.items), frames.count};
        (void)LIST_PUSH(arena, &tables->contexts, kept);
    }
    return fields_ok(fields);
}

bool take_sample_offsets(struct fields *fields, const struct sample_tables *tables,
                         struct sample_offsets *offsets)
{
    *offsets = (struct sample_offsets){.offset = fields->rest.offset};
    const uint32_t count = take_uleb32(fields, "the number of offsets");
    for (uint32_t i = 0; i < count && fields_ok(fields); i++) {
        now_at_item(fields->context, 0, fields->part, i);
        struct sample_offset entry = {.key = take_key_index(fields, tables)};
        entry.stated_at = fields->rest.offset;
        entry.target = take_uleb64(fields, "a function's offset");
        charge_expansion(fields->context, EXPANSION_OF_FRAME);
        (void)LIST_PUSH(fields->context->arena, &offsets->entries, entry);
    }
    return expect_end(fields);
}

void now_in_sample_function(struct context *context, const struct sample_tables *tables, size_t key)
{
    if (tables->hashed) {
        return;
    }
    if (tables->key_form == KEY_IS_CONTEXT_INDEX) {
        const struct sample_frames frames = tables->contexts.items[key];
        key = (size_t)frames.items[frames.count - 1].name;
    }
    now_in_listed_function(context, &tables->names.items[key]);
}
