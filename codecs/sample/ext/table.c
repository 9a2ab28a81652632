/* Where the sections of an ExtBinary file are. */
#include "codecs/fields/sections.h"
#include "codecs/sample/ext/ext.h"

static bool decode_entry(struct context *context, struct reader *table, struct ext_section *section)
{
    section->entry_offset = table->offset;
    section->type = read_u64(table);
    section->flags = read_u64(table);
    section->offset = read_u64(table);
    section->size = read_u64(table);

    now_at_ext_entry(context, section);
    if ((section->type & section->flags & section->offset & section->size) == UINT64_MAX) {
        report(context, RULE_SAMPLE_UNFINISHED, section->entry_offset,
               "the entry is still the all-ones placeholder that the writer fills in last");
        return false;
    }
    if (section->type > UINT32_MAX) {
        report(context, RULE_SAMPLE_NUMBER, section->entry_offset,
               "a section's type is 0x%" PRIx64 "; LLVM keeps only 32 bits of it", section->type);
        return false;
    }
    return true;
}

/* An empty section comes before the one whose offset it shares. */
static int compare_places(const void *left, const void *right)
{
    const struct ext_section *a = *(struct ext_section *const *)left;
    const struct ext_section *b = *(struct ext_section *const *)right;
    int order = compare_u64(a->offset, b->offset);
    order = order != 0 ? order : compare_u64(a->size != 0, b->size != 0);
    return order != 0 ? order : compare_u64(a->index, b->index);
}

/* Where a section after the one at `position` starts, if that is inside the file; else 0. */
static uint64_t landmark_after(const struct context *context, const struct ext_file *file,
                               size_t position)
{
    const uint64_t next =
        position + 1 < file->section_count ? file->in_file_order[position + 1]->offset : 0;
    return next <= context->input->size ? next : 0;
}

static bool report_misplaced(struct context *context, const struct ext_section *section,
                             uint64_t table_end, uint64_t expected)
{
    const struct suspects suspects = {section->entry_offset + EXT_OFFSET_AT, table_end};
    const char *name = ext_type_name(section->type);

    if (section->offset > context->input->size) {
        report_range(context, RULE_SAMPLE_SECTION_RANGE, suspects,
                     "the %s section starts at %" PRIu64 ", but the file has %" PRIu64 " bytes",
                     name, section->offset, context->input->size);
    } else {
        report_range(
            context,
            section->offset < expected ? RULE_SAMPLE_SECTION_OVERLAP : RULE_SAMPLE_SECTION_GAP,
            suspects, "the %s section starts at %" PRIu64 ", but the %s before it ends at %" PRIu64,
            name, section->offset, expected == table_end ? "table" : "one", expected);
    }
    return false;
}

/* A section that is said to lie past the end leaves a gap where it really is. */
static const struct ext_section *suspect_for_gap(const struct context *context,
                                                 const struct ext_file *file,
                                                 const struct ext_section *after_gap)
{
    const struct ext_section *last = file->in_file_order[file->section_count - 1];
    return last->offset > context->input->size ? last : after_gap;
}

static bool place_sections(struct context *context, struct ext_file *file, struct fields *fields)
{
    const uint64_t table_end = fields->rest.offset;
    size_t filled = 0;
    for (size_t i = 0; i < file->section_count; i++) {
        struct ext_section *section = file->in_file_order[i];
        section->place = filled;
        if (section->size == 0 && section->offset <= context->input->size) {
            continue;
        }
        if (section->offset != fields->rest.offset) {
            const struct ext_section *suspect = suspect_for_gap(context, file, section);
            now_at_ext_entry(context, suspect);
            return report_misplaced(context, suspect, table_end, fields->rest.offset);
        }
        now_at_ext_entry(context, section);
        fields->part = ext_type_name(section->type);
        const struct section_claim claim = {fields->part, section->size, 1,
                                            section->entry_offset + EXT_SIZE_AT,
                                            landmark_after(context, file, i)};
        if (!take_section(context, &fields->rest, claim, &section->plain)) {
            return false;
        }
        filled++;
    }
    return expect_end(fields);
}

bool ext_take_table(struct context *context, struct ext_file *file)
{
    struct fields fields = fields_of_file(context, &sample_field_rules);
    if (!take_sample_header(&fields)) {
        return false;
    }
    struct section_claim claim = {"section table", 0, EXT_ENTRY_SIZE, fields.rest.offset, 0};
    claim.count = take_fixed(&fields, "the number of sections", 8);
    struct reader table;
    if (!fields_ok(&fields) || !take_section(context, &fields.rest, claim, &table)) {
        return false;
    }
    describe_section(context, "header", 0, fields.rest.offset);

    file->section_count = (size_t)claim.count;
    file->sections = arena_alloc(context->arena, claim.count, sizeof *file->sections);
    file->in_file_order = arena_alloc(context->arena, claim.count, sizeof(struct ext_section *));
    if (!file->sections || !file->in_file_order) {
        return false;
    }
    for (size_t i = 0; i < file->section_count; i++) {
        file->sections[i].index = i;
        file->in_file_order[i] = &file->sections[i];
        if (!decode_entry(context, &table, &file->sections[i])) {
            return false;
        }
    }
    sort_items(file->in_file_order, file->section_count, sizeof(struct ext_section *),
               compare_places);
    return place_sections(context, file, &fields);
}
