/* Regions are in order and not backwards, and expansions form a forest. */
#include "validators/coverage/function.h"

static bool check_extent(struct context *context, const struct region *region)
{
    if (region->end_line == region->line && region->end_column < region->column) {
        report(context, RULE_COVERAGE_REGION_RANGE, region->offset,
               "a region starts at %u:%u, but ends at %u:%u", region->line, region->column,
               region->end_line, region->end_column);
        return false;
    }
    if (region->line == 0) {
        report(context, RULE_COVERAGE_REGION_RANGE, region->offset,
               "a region starts at line 0, but lines count from 1");
        return false;
    }
    if (!is_whole_lines(region) && (region->column == 0 || region->end_column == 0)) {
        report(context, RULE_COVERAGE_ODD, region->offset,
               "a region runs from %u:%u to %u:%u, but columns count from 1", region->line,
               region->column, region->end_line, region->end_column);
    }
    return true;
}

/* Whole lines start at column 1. */
static bool check_order(struct context *context, const struct region *previous,
                        const struct region *region)
{
    const uint32_t column = region->column > 0 ? region->column : 1;
    if (region->line == previous->line && column < previous->column) {
        report(context, RULE_COVERAGE_REGION_ORDER, region->offset,
               "a region starts at %u:%u, but the one before it at %u:%u", region->line,
               region->column, previous->line, previous->column);
        return false;
    }
    return true;
}

static bool note_expansion(struct function_check *check, size_t file, const struct region *region)
{
    const uint32_t expanded = region->parameters[EXPANDED_FILE];
    if (check->is_expanded.items[expanded] || expanded == file) {
        report(check->context, RULE_COVERAGE_EXPANSION, region->offset, "file id %u is expanded %s",
               expanded, expanded == file ? "inside itself" : "a second time");
        return false;
    }
    check->is_expanded.items[expanded] = true;
    return true;
}

static bool check_file(struct function_check *check, size_t id)
{
    const struct mapped_file *file = &check->mapping.files.items[id];
    if (file->region_count == 0) {
        report(check->context, RULE_COVERAGE_NO_REGIONS, file->offset, "file id %zu has no region",
               id);
        return false;
    }
    const struct region *regions = &check->mapping.regions.items[file->first_region];
    for (size_t i = 0; i < file->region_count; i++) {
        const struct region *region = &regions[i];
        if (!check_extent(check->context, region) ||
            (i > 0 && !check_order(check->context, region - 1, region)) ||
            (region->kind == REGION_EXPANSION && !note_expansion(check, id, region))) {
            return false;
        }
    }
    return true;
}

/* llvm-cov takes the first such region for the start of the function. */
static bool expect_code(struct function_check *check, size_t id)
{
    const struct mapped_file *file = &check->mapping.files.items[id];
    for (size_t i = 0; i < file->region_count; i++) {
        if (has_code(&check->mapping.regions.items[file->first_region + i])) {
            return true;
        }
    }
    report(check->context, RULE_COVERAGE_NO_REGIONS, file->offset,
           "file id %zu has only conditions, and no region for the function itself", id);
    return false;
}

static inline bool enter_file(struct function_check *check, size_t id)
{
    const struct mapped_file *file = &check->mapping.files.items[id];
    const struct region_span span = {file->first_region, file->first_region + file->region_count};
    return may_nest(check->context, check->spans.count) &&
           LIST_PUSH(check->context->arena, &check->spans, span);
}

/* Adds to `entered` the file ids of the tree. */
static bool walk_tree(struct function_check *check, size_t root, size_t *entered)
{
    check->spans.count = 0;
    bool sound = enter_file(check, root);
    while (sound && check->spans.count > 0) {
        struct region_span *span = &check->spans.items[check->spans.count - 1];
        const struct region *region = &check->mapping.regions.items[span->next];
        const struct region *end = &check->mapping.regions.items[span->end];
        uint64_t branches = 0;
        for (; sound && region < end && region->kind != REGION_EXPANSION; region++) {
            branches += is_branch(region);
            if (region->kind == REGION_DECISION || region->kind == REGION_CONDITION) {
                sound = LIST_PUSH(check->context->arena, &check->mcdc_walk, region);
            }
        }
        check->nested_branches += branches * (check->spans.count - 1);
        if (region == end) {
            check->spans.count--;
            ++*entered;
        } else if (sound) {
            span->next = (size_t)(region - check->mapping.regions.items) + 1;
            sound = enter_file(check, region->parameters[EXPANDED_FILE]);
        }
    }
    return sound;
}

bool check_regions(struct function_check *check)
{
    const size_t count = check->mapping.files.count;
    bool sound = true;
    check->nested_branches = 0;
    check->is_expanded.count = check->mcdc_walk.count = 0;
    for (size_t id = 0; sound && id < count; id++) {
        sound = LIST_PUSH(check->context->arena, &check->is_expanded, false);
    }
    for (size_t id = 0; sound && id < count; id++) {
        sound = check_file(check, id);
    }
    /* No id has two parents, so only those in or below a cycle cannot be reached from a root. */
    size_t entered = 0;
    for (size_t id = 0; sound && id < count; id++) {
        const bool is_root = !check->is_expanded.items[id];
        sound = ((id > 0 && !is_root) || expect_code(check, id)) &&
                (!is_root || walk_tree(check, id, &entered));
    }
    if (sound && entered < count) {
        report(check->context, RULE_COVERAGE_EXPANSION, check->mapping.files.items[0].offset,
               "%zu of the %zu file ids are expanded only by each other", count - entered, count);
        return false;
    }
    if (sound && check->is_expanded.items[0]) {
        report(check->context, RULE_COVERAGE_ODD, check->mapping.files.items[0].offset,
               "file id 0 is an expansion; expected the function's own file");
    }
    return sound;
}
