/* Decodes one function's mapping, as LLVM's RawCoverageMappingReader does. */
#include "codecs/coverage/section/section.h"

struct decoder {
    struct fields fields;
    uint32_t version;
    struct function_mapping *mapping;
    uint64_t expression_count;
};

static inline uint32_t take_field(struct decoder *decoder, const char *what)
{
    return (uint32_t)take_number(&decoder->fields, what, LARGEST_FIELD);
}

static inline void check_counter(struct decoder *decoder, uint32_t counter, uint64_t offset)
{
    if (is_expression(counter)) {
        expect_index(&decoder->fields, "expression", id_of(counter),
                     (size_t)decoder->expression_count, offset);
    } else if (tag_of(counter) == TAG_ZERO && counter != 0) {
        report(decoder->fields.context, RULE_COVERAGE_COUNTER, offset,
               "a counter that is zero has the id %u; expected none", id_of(counter));
        reader_fail(&decoder->fields.rest);
    }
}

static inline uint32_t take_counter(struct decoder *decoder)
{
    const uint64_t offset = decoder->fields.rest.offset;
    const uint32_t counter = take_field(decoder, "a counter");
    check_counter(decoder, counter, offset);
    return counter;
}

static void refuse_kind(struct decoder *decoder, const struct region *region, const char *problem)
{
    if (fields_ok(&decoder->fields)) {
        report(decoder->fields.context, RULE_COVERAGE_REGION_KIND, region->offset,
               "a region of kind %u %s", region->kind, problem);
        reader_fail(&decoder->fields.rest);
    }
}

/* The first field is a counter, an expanded file id, or a kind that has fields of its own. */
static void take_head(struct decoder *decoder, struct region *region)
{
    const uint32_t head = take_field(decoder, "a region's kind");
    if (head == 0 || tag_of(head) != TAG_ZERO) {
        check_counter(decoder, head, region->offset);
        region->counters[0] = head;
        return;
    }
    if (head & EXPANSION_BIT) {
        region->kind = REGION_EXPANSION;
        region->parameters[EXPANDED_FILE] = head >> KIND_SHIFT;
        expect_index(&decoder->fields, "file id", head >> KIND_SHIFT, decoder->mapping->files.count,
                     region->offset);
        return;
    }
    const uint32_t kind = head >> KIND_SHIFT;
    if (kind >= REGION_KIND_COUNT || kind == REGION_EXPANSION || kind == REGION_GAP) {
        report(decoder->fields.context, RULE_COVERAGE_REGION_KIND, region->offset,
               "a region starts with 0x%x, which is no known kind", head);
        reader_fail(&decoder->fields.rest);
        return;
    }
    region->kind = kind;
    for (unsigned i = 0; i < region_kinds[kind].counter_count; i++) {
        region->counters[i] = take_counter(decoder);
    }
    for (unsigned i = 0; i < region_kinds[kind].parameter_count; i++) {
        region->parameters[i] =
            kind == REGION_DECISION && i == BITMAP_INDEX
                ? take_field(decoder, "a bitmap index")
                : (uint32_t)take_number(&decoder->fields, "a condition's id or count",
                                        LARGEST_CONDITION);
    }
}

enum { LINE_STEP, COLUMN, LINE_COUNT, END_COLUMN, EXTENT_FIELD_COUNT };

/* The four fields of an extent mostly have a byte each, and are then taken at once. */
static bool read_short_extent(struct reader *rest, uint32_t fields[static EXTENT_FIELD_COUNT])
{
    if (rest->left < EXTENT_FIELD_COUNT) {
        return false;
    }
    uint32_t bits = 0;
    for (size_t i = 0; i < EXTENT_FIELD_COUNT; i++) {
        bits |= fields[i] = peek_at(rest, i);
        observe_field(rest->next, i, bits < 0x80, FORM_ULEB128);
    }
    if (bits < 0x80) {
        read_span(rest, EXTENT_FIELD_COUNT);
    }
    return bits < 0x80;
}

static void take_extent(struct decoder *decoder, uint32_t previous_line, struct region *region)
{
    uint32_t fields[EXTENT_FIELD_COUNT];
    if (!read_short_extent(&decoder->fields.rest, fields)) {
        fields[LINE_STEP] = take_field(decoder, "a region's line");
        fields[COLUMN] = take_field(decoder, "a region's column");
        fields[LINE_COUNT] = take_field(decoder, "a region's count of lines");
        fields[END_COLUMN] = take_field(decoder, "a region's end column");
    }
    const uint64_t line = (uint64_t)previous_line + fields[LINE_STEP];
    const uint64_t end_line = line + fields[LINE_COUNT];
    region->column = fields[COLUMN];
    region->end_column = fields[END_COLUMN];
    if (end_line > LAST_LINE && fields_ok(&decoder->fields)) {
        report(decoder->fields.context, RULE_COVERAGE_REGION_RANGE, region->offset,
               "a region ends at line %" PRIu64 "; expected at most %d", end_line, LAST_LINE);
        reader_fail(&decoder->fields.rest);
    }
    region->line = (uint32_t)line;
    region->end_line = (uint32_t)end_line;
}

/* The region has its offset, and is otherwise all zeros. */
static void take_region(struct decoder *decoder, uint32_t previous_line, struct region *region)
{
    take_head(decoder, region);
    take_extent(decoder, previous_line, region);
    if (region->end_column & GAP_BIT) {
        if (region->kind != REGION_CODE) {
            refuse_kind(decoder, region, "has the gap bit");
        }
        region->kind = REGION_GAP;
        region->end_column &= ~GAP_BIT;
    }
    if (region->kind != REGION_CODE && region_kinds[region->kind].since > decoder->version) {
        refuse_kind(decoder, region, "is newer than its unit's version");
    }
}

static void take_regions(struct decoder *decoder, struct mapped_file *file)
{
    struct function_mapping *mapping = decoder->mapping;
    const struct reader *rest = &decoder->fields.rest;
    struct arena *arena = decoder->fields.context->arena;
    file->offset = rest->offset;
    file->first_region = mapping->regions.count;
    uint32_t line = 0;
    for (uint64_t left = take_uleb64(&decoder->fields, "a count of regions");
         left > 0 && !rest->failed &&
         LIST_PUSH(arena, &mapping->regions, (struct region){.offset = rest->offset});
         left--) {
        struct region *region = &mapping->regions.items[mapping->regions.count - 1];
        take_region(decoder, line, region);
        line = region->line;
    }
    file->region_count = mapping->regions.count - file->first_region;
}

static void take_files(struct decoder *decoder, const struct coverage_sections *sections,
                       const struct coverage_unit *unit)
{
    struct fields *fields = &decoder->fields;
    const uint64_t count = take_uleb64(fields, "the count of file ids");
    for (uint64_t i = 0; i < count && fields_ok(fields); i++) {
        const uint64_t offset = fields->rest.offset;
        const uint32_t index = take_field(decoder, "a filename's index");
        if (expect_index(fields, "filename", index, unit->filename_count, offset)) {
            const struct mapped_file file = {
                .index = index, .name = sections->filenames.items[unit->first_filename + index]};
            (void)LIST_PUSH(fields->context->arena, &decoder->mapping->files, file);
        }
    }
}

static void take_expressions(struct decoder *decoder)
{
    struct fields *fields = &decoder->fields;
    decoder->expression_count = take_field(decoder, "the count of expressions");
    for (uint64_t i = 0; i < decoder->expression_count && fields_ok(fields); i++) {
        struct expression expression = {.offset = fields->rest.offset};
        expression.operands[0] = take_counter(decoder);
        expression.operands[1] = take_counter(decoder);
        (void)LIST_PUSH(fields->context->arena, &decoder->mapping->expressions, expression);
    }
}

bool take_mapping(struct context *context, const struct coverage_sections *sections,
                  const struct coverage_record *record, struct function_mapping *mapping,
                  struct reader *rest)
{
    const struct coverage_unit *unit = &sections->units.items[record->unit];
    struct decoder decoder = {
        .fields = {context, &coverage_field_rules, record->mapping, "mapping", false},
        .version = unit->version,
        .mapping = mapping};
    mapping->files.count = mapping->expressions.count = mapping->regions.count = 0;
    take_files(&decoder, sections, unit);
    take_expressions(&decoder);
    for (size_t i = 0; i < mapping->files.count && fields_ok(&decoder.fields); i++) {
        take_regions(&decoder, &mapping->files.items[i]);
    }
    *rest = decoder.fields.rest;
    return fields_ok(&decoder.fields);
}
