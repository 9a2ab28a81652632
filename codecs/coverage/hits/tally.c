#include "codecs/coverage/hits/tally.h"

struct coverage_tally coverage_tally_in(const struct context *context)
{
    return (struct coverage_tally){.arena = context->arena,
                                   .by_start = key_map_in(context->arena, context->hash_seed),
                                   .branches.by_place =
                                       key_map_in(context->arena, context->hash_seed)};
}

static bool add_spans(struct coverage_tally *tally, const struct intake_function *function,
                      size_t id)
{
    const size_t index = function->sources.items[id];
    while (tally->sources.count <= index) {
        if (!LIST_PUSH(tally->arena, &tally->sources, (struct source_tally){0})) {
            return false;
        }
    }
    struct source_tally *source = &tally->sources.items[index];
    source->is_used = true;
    const struct mapped_file *file = &function->mapping.files.items[id];
    for (size_t i = file->first_region; i < file->first_region + file->region_count; i++) {
        const struct region *region = &function->mapping.regions.items[i];
        const struct counted_span span = {start_of(region), end_of(region),
                                          function->counts.regions.items[i].of[0], region->kind};
        if (has_code(region) &&
            (!LIST_PUSH(tally->arena, &source->spans, span) ||
             (id == function->own_file && !LIST_PUSH(tally->arena, &tally->own_spans, span)))) {
            return false;
        }
    }
    return true;
}

static struct profcheck_covered count_own_lines(struct coverage_tally *tally)
{
    struct profcheck_covered covered = {0};
    const bool are_counted =
        count_lines(tally->arena, tally->own_spans.items, tally->own_spans.count, &tally->lines);
    for (size_t i = 0; are_counted && i < tally->lines.runs.count; i++) {
        const struct line_run *run = &tally->lines.runs.items[i];
        covered.total += run->length;
        covered.hit += run->count > 0 ? run->length : 0;
    }
    return covered;
}

static void keep_most(struct profcheck_covered *most, struct profcheck_covered covered)
{
    keep_larger(&most->total, covered.total);
    keep_larger(&most->hit, covered.hit);
}

/* NULL when memory ran out. */
static struct definition *definition_of(struct coverage_tally *tally,
                                        const struct intake_function *function)
{
    const struct function_mapping *mapping = &function->mapping;
    const size_t source = function->sources.items[function->own_file];
    const uint64_t start =
        start_of(&mapping->regions.items[first_code_region(mapping, function->own_file)]);
    const size_t count = tally->definitions.count;
    const size_t index =
        key_map_add(&tally->by_start, key_of_pair(source, start, tally->by_start.seed), count);
    if (index == count) {
        (void)LIST_PUSH(tally->arena, &tally->definitions, (struct definition){.source = source});
    }
    return index < tally->definitions.count ? &tally->definitions.items[index] : NULL;
}

void tally_reported(struct coverage_tally *tally, const struct intake_function *function)
{
    tally->own_spans.count = 0;
    for (size_t id = 0; id < function->sources.count; id++) {
        if (!add_spans(tally, function, id)) {
            return;
        }
    }
    const size_t first = first_code_region(&function->mapping, 0);
    const uint64_t count = function->counts.regions.items[first].of[0];
    const struct function_hits hits = {function->name, function->mapping.regions.items[first].line,
                                       at_least_zero(count)};
    struct definition *definition = definition_of(tally, function);
    if (definition &&
        LIST_PUSH(tally->arena, &tally->sources.items[function->sources.items[0]].hits.functions,
                  hits)) {
        add_saturating(&definition->count, hits.count);
        keep_most(&definition->lines, count_own_lines(tally));
        keep_most(&definition->branches, add_branches(&tally->branches, function));
    }
}

void finish_tally(struct coverage_tally *tally)
{
    sort_branch_sites(&tally->branches);
    for (size_t i = 0; i < tally->definitions.count; i++) {
        const struct definition *definition = &tally->definitions.items[i];
        struct profcheck_coverage_totals *totals =
            &tally->sources.items[definition->source].hits.totals;
        add_covered(&totals->functions, (struct profcheck_covered){1, definition->count > 0});
        add_covered(&totals->lines, definition->lines);
        add_covered(&totals->branches, definition->branches);
    }
}

struct source_hits *hits_of_source(struct coverage_tally *tally, size_t source)
{
    struct source_tally *gathered =
        source < tally->sources.count ? &tally->sources.items[source] : NULL;
    if (!gathered || !gathered->is_used ||
        !count_lines(tally->arena, gathered->spans.items, gathered->spans.count, &tally->lines)) {
        return NULL;
    }
    struct source_hits *hits = &gathered->hits;
    for (size_t i = 0; i < tally->lines.runs.count; i++) {
        const struct line_run *run = &tally->lines.runs.items[i];
        for (uint32_t n = 0; n < run->length; n++) {
            if (!LIST_PUSH(tally->arena, &hits->lines,
                           (struct line_hits){run->first + n, run->count})) {
                return NULL;
            }
        }
    }
    list_branches(&tally->branches, source, hits);
    return tally->arena->budget->exhausted ? NULL : hits;
}
