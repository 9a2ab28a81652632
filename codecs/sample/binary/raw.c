#include "codecs/sample/binary/raw.h"

#include "codecs/fields/sections.h"

/* Describes the part that ends here. */
static void begin_part(struct fields *fields, uint64_t *start, const char *part)
{
    describe_section(fields->context, fields->part, *start, fields->rest.offset);
    *start = fields->rest.offset;
    fields_enter(fields, part);
}

static bool split_off_offsets(struct fields fields, struct sample_raw_file *file)
{
    struct context *context = fields.context;
    const uint64_t stated_at = fields.rest.offset;
    const uint64_t position = take_fixed(&fields, "the position of the offsets", 8);
    if (!fields_ok(&fields)) {
        return false;
    }
    if (position < fields.rest.offset) {
        report(context, RULE_SAMPLE_SECTION_OVERLAP, stated_at,
               "the offsets are said to start at %" PRIu64 ", before the profiles at %" PRIu64,
               position, fields.rest.offset);
        return false;
    }
    const struct section_claim claim = {"profiles", position - fields.rest.offset, 1, stated_at, 0};
    file->functions =
        (struct fields){.context = context, .rules = &sample_field_rules, .part = "profiles"};
    if (!take_section(context, &fields.rest, claim, &file->functions.rest)) {
        return false;
    }
    file->offsets = (struct fields){context, &sample_field_rules, fields.rest, "offsets", true};
    describe_section(context, "profiles", stated_at, position);
    describe_span(context, "offsets", fields.rest);
    return true;
}

bool sample_raw_open(struct context *context, struct sample_raw_file *file)
{
    *file = (struct sample_raw_file){
        .compact = bytes_start_with(context->input->bytes, BYTES(SAMPLE_COMPACT_MAGIC))};
    struct fields fields = fields_of_file(context, &sample_field_rules);
    uint64_t start = 0;
    if (!take_sample_header(&fields)) {
        return false;
    }
    begin_part(&fields, &start, "summary");
    if (!take_sample_summary(&fields, &file->summary)) {
        return false;
    }
    begin_part(&fields, &start, "names");
    if (!take_sample_names(&fields, file->compact ? NAMES_AS_NUMBERS : NAMES_AS_STRINGS,
                           &file->tables)) {
        return false;
    }
    begin_part(&fields, &start, "profiles");
    if (file->compact) {
        return split_off_offsets(fields, file);
    }
    file->functions = fields;
    describe_span(context, "profiles", fields.rest);
    return true;
}
