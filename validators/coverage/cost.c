#include "validators/coverage/cost.h"

#include "codecs/llvm/expansion.h"

enum {
    EXPANSION_OF_STEP = 3,           /* through an expression or a decision's conditions */
    EXPANSION_OF_ZEROED_BYTE = 1,    /* of the counters and bitmap of a function that has not run */
    EXPANSION_OF_FUNCTION_LINE = 2,  /* in each function's totals */
    EXPANSION_OF_SOURCE_LINE = 16,   /* up to the last of a file, which is exported */
    EXPANSION_OF_OPEN_REGION = 1,    /* at the start of each region within it */
    EXPANSION_OF_NESTED_BRANCH = 96, /* for each expansion around it */
    SEARCHED_REGIONS_PER_UNIT = 3    /* for each file id or decision of their function */
};

/* The bound on llvm-cov's cost is for small files. Sorting all regions would slow the others. */
enum { LARGEST_SURVEYED = 2 << 20 };

static void add_product(uint64_t *units, uint64_t count, uint64_t each)
{
    uint64_t product = 0;
    add_saturating(units, __builtin_mul_overflow(count, each, &product) ? UINT64_MAX : product);
}

static void charge_product(struct context *context, uint64_t count, uint64_t each)
{
    uint64_t units = 0;
    add_product(&units, count, each);
    charge_expansion(context, units);
}

/* At most: a relative name is joined to its unit's directory. */
static uint64_t path_size(const struct coverage_sections *sections,
                          const struct coverage_unit *unit, struct bytes name)
{
    const bool is_joined = unit->version >= COVERAGE_DIRECTORY_SINCE && byte_at(name, 0) != '/';
    return (uint64_t)name.size +
           (is_joined ? sections->filenames.items[unit->first_filename].size : 0);
}

void charge_filenames(struct context *context, const struct coverage_sections *sections)
{
    for (size_t n = 0; n < sections->units.count; n++) {
        const struct coverage_unit *unit = &sections->units.items[n];
        for (size_t i = 0; i < unit->filename_count; i++) {
            const struct bytes name = sections->filenames.items[unit->first_filename + i];
            charge_expansion(context, EXPANSION_OF_LISTED_NAME);
            charge_product(context, path_size(sections, unit, name), EXPANSION_OF_LISTED_BYTE);
        }
    }
}

static uint64_t count_lines_of(const struct function_mapping *mapping,
                               const struct mapped_file *file)
{
    const struct region *regions = &mapping->regions.items[file->first_region];
    uint64_t last = 0;
    for (size_t i = 0; i < file->region_count; i++) {
        keep_larger(&last, regions[i].end_line);
    }
    return last - regions[0].line;
}

static void survey_file(struct cost_survey *survey, const struct function_check *check,
                        size_t source, const struct mapped_file *file)
{
    for (size_t i = 0; source != NO_INDEX && i < file->region_count; i++) {
        const struct region *region = &check->mapping.regions.items[file->first_region + i];
        const struct placed_span span = {source, start_of(region), end_of(region)};
        (void)(has_code(region) && LIST_PUSH(check->context->arena, &survey->spans, span));
    }
}

void charge_function(const struct function_check *check, const struct coverage_sections *sections,
                     const struct coverage_record *record, struct cost_survey *survey)
{
    struct context *context = check->context;
    const struct function_mapping *mapping = &check->mapping;
    const struct coverage_unit *unit = &sections->units.items[record->unit];
    uint64_t units = 0;
    add_product(&units, check->demand.steps, EXPANSION_OF_STEP);
    add_product(&units, sizeof(uint64_t) * check->demand.counter_count + check->bitmap_size,
                EXPANSION_OF_ZEROED_BYTE);
    add_product(&units, check->nested_branches, EXPANSION_OF_NESTED_BRANCH);
    add_product(&units, mapping->files.count + check->decisions.count,
                mapping->regions.count / SEARCHED_REGIONS_PER_UNIT);
    add_product(&units, record->name.size, EXPANSION_OF_LISTED_BYTE);
    for (size_t id = 0; id < mapping->files.count; id++) {
        const struct mapped_file *file = &mapping->files.items[id];
        add_product(&units, path_size(sections, unit, file->name), EXPANSION_OF_NAME_BYTE);
        if (!check->is_expanded.items[id]) {
            add_product(&units, count_lines_of(mapping, file), EXPANSION_OF_FUNCTION_LINE);
        }
    }
    charge_expansion(context, units);
    const size_t surveyed = context->input->size <= LARGEST_SURVEYED ? mapping->files.count : 0;
    for (size_t id = 0; id < surveyed && !context->budget->exhausted; id++) {
        const struct mapped_file *file = &mapping->files.items[id];
        survey_file(survey, check, number_source(&survey->paths, sections, record, file), file);
    }
}

static int compare_spans(const void *left, const void *right)
{
    const struct placed_span *a = left;
    const struct placed_span *b = right;
    int order = compare_u64(a->source, b->source);
    order = order != 0 ? order : compare_u64(a->start, b->start);
    return order != 0 ? order : compare_u64(a->end, b->end);
}

/* `spans` are sorted, distinct and of one source; `ends` has room for as many. */
static void charge_source(struct context *context, const struct placed_span *spans, size_t count,
                          uint64_t *ends)
{
    for (size_t i = 0; i < count; i++) {
        ends[i] = spans[i].end;
    }
    sort_items(ends, count, sizeof *ends, compare_numbers);
    charge_product(context, line_of(ends[count - 1]), EXPANSION_OF_SOURCE_LINE);
    size_t closed = 0;
    for (size_t i = 0; i < count; i++) {
        while (closed < i && ends[closed] <= spans[i].start) {
            closed++;
        }
        charge_product(context, i - closed, EXPANSION_OF_OPEN_REGION);
    }
}

void charge_sources(struct context *context, struct cost_survey *survey)
{
    LIST_SORT(&survey->spans, compare_spans);
    struct placed_span *spans = survey->spans.items;
    uint64_t *ends = arena_alloc(context->arena, survey->spans.count, sizeof *ends);
    for (size_t next = 0; ends && next < survey->spans.count;) {
        size_t count = 0;
        for (spans[count++] = spans[next++];
             next < survey->spans.count && spans[next].source == spans[0].source; next++) {
            if (compare_spans(&spans[count - 1], &spans[next]) != 0) {
                spans[count++] = spans[next];
            }
        }
        charge_source(context, spans, count, ends);
    }
}
