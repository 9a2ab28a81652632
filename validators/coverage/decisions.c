/* MC/DC: a decision has its conditions, which form a graph from the first to the outcome, and its
 * test vectors have a place in the bitmap. */
#include "codecs/coverage/features.h"
#include "validators/coverage/function.h"

enum { MOST_CONDITIONS_WITH_BYTE_INDEXES = 6, RAW_VERSION_OF_NESTING = 11 };

/* llvm-cov recurses through a decision's conditions, but with small frames. */
enum { CONDITIONS_PER_LEVEL = 10 };

/* Clang 18 leaves out the conditions that are in a system header's macro, so its decisions may be
 * incomplete. llvm-cov passes over those. */
static bool list_decisions(struct function_check *check, bool by_bytes)
{
    const struct function_mapping *mapping = &check->mapping;
    size_t slot_count = 0;
    for (size_t id = 0; id < mapping->files.count; id++) {
        const struct mapped_file *file = &mapping->files.items[id];
        for (size_t i = 0; i < file->region_count; i++) {
            const struct region *region = &mapping->regions.items[file->first_region + i];
            if (region->kind != REGION_DECISION) {
                continue;
            }
            const uint32_t count = region->parameters[CONDITION_COUNT];
            if (count == 0 || (by_bytes ? count > MOST_CONDITIONS_WITH_BYTE_INDEXES
                                        : slot_count + count > check->mcdc_walk.count)) {
                report(
                    check->context, RULE_COVERAGE_DECISION, region->offset,
                    "the decision at %u:%u counts %u conditions, which the function does not have",
                    region->line, region->column, count);
                return false;
            }
            if (!LIST_PUSH(check->context->arena, &check->decisions,
                           (struct decision){region, id, slot_count, count})) {
                return false;
            }
            slot_count += count;
        }
    }
    return true;
}

static bool groupings_agree(const struct function_check *check)
{
    bool agree = !check->by_range.stray && !check->by_nesting.stray;
    for (size_t i = 0; agree && i < check->by_range.slots.count; i++) {
        agree = check->by_range.slots.items[i] == check->by_nesting.slots.items[i];
    }
    return agree;
}

/* The grouping that the compiler meant, which narrows the readers unless the other is the same.
 * NULL, with a finding, if that one fails. */
static const struct grouping *choose_grouping(struct function_check *check, bool by_bytes)
{
    const uint64_t offset = check->mcdc_walk.items[0]->offset;
    const bool may_nest_here = check->raw_version >= RAW_VERSION_OF_NESTING ||
                               (check->raw_version == 0 && check->by_nesting.nests);
    if (groupings_agree(check)) {
        return &check->by_range;
    }
    if (may_nest_here && !check->by_nesting.stray) {
        require_feature(check->context, &coverage_nested_decisions, offset);
        return &check->by_nesting;
    }
    const struct region *stray = check->by_range.stray;
    if (!stray) {
        require_feature(check->context, &coverage_interleaved_decisions, offset);
        return &check->by_range;
    }
    if (stray->kind == REGION_DECISION && by_bytes) {
        report(check->context, RULE_COVERAGE_LOST_CONDITIONS, stray->offset,
               "the decision at %u:%u lacks some of its %u conditions", stray->line, stray->column,
               stray->parameters[CONDITION_COUNT]);
        return &check->by_range;
    }
    if (stray->kind == REGION_DECISION) {
        report(check->context, RULE_COVERAGE_DECISION, stray->offset,
               "the decision at %u:%u lacks some of its %u conditions", stray->line, stray->column,
               stray->parameters[CONDITION_COUNT]);
    } else {
        report(check->context, RULE_COVERAGE_DECISION, stray->offset,
               "no decision around the condition at %u:%u has a free place for its id, %u",
               stray->line, stray->column, stray->parameters[CONDITION_ID]);
    }
    return NULL;
}

/* `conditions` is by id, from 1. */
static bool count_predecessors(struct function_check *check, const struct region *const *conditions,
                               uint32_t count)
{
    check->conditions.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!LIST_PUSH(check->context->arena, &check->conditions,
                       (struct condition_state){.paths = i == 0})) {
            return false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        for (int outcome = NEXT_IF_TRUE; outcome <= NEXT_IF_FALSE; outcome++) {
            const uint32_t next = conditions[i]->parameters[outcome];
            if (next == 1 || next > count) {
                report(check->context, RULE_COVERAGE_CONDITION_GRAPH, conditions[i]->offset,
                       "condition %u of %u leads to %u; expected another after the first, or 0",
                       i + 1, count, next);
                return false;
            }
            if (next != 0) {
                check->conditions.items[next - 1].unvisited_predecessors++;
            }
        }
    }
    return true;
}

/* Visits a condition once all that lead to it were visited, which a cycle prevents. */
static bool count_paths(struct function_check *check, const struct region *decision,
                        const struct region *const *conditions, uint64_t *paths)
{
    const uint32_t count = decision->parameters[CONDITION_COUNT];
    check->pending.count = 0;
    bool sound = count_predecessors(check, conditions, count) &&
                 LIST_PUSH(check->context->arena, &check->pending, 0);
    struct condition_state *states = check->conditions.items;
    for (size_t visited = 0; sound && visited < check->pending.count; visited++) {
        const size_t index = check->pending.items[visited];
        for (int outcome = NEXT_IF_TRUE; sound && outcome <= NEXT_IF_FALSE; outcome++) {
            const uint32_t next = conditions[index]->parameters[outcome];
            add_saturating(next == 0 ? paths : &states[next - 1].paths, states[index].paths);
            sound = next == 0 || --states[next - 1].unvisited_predecessors > 0 ||
                    LIST_PUSH(check->context->arena, &check->pending, next - 1);
        }
    }
    if (sound && check->pending.count < count) {
        report(check->context, RULE_COVERAGE_CONDITION_GRAPH, decision->offset,
               "of the %u conditions of the decision at %u:%u, %zu are in a cycle or never reached",
               count, decision->line, decision->column, count - check->pending.count);
        return false;
    }
    return sound;
}

/* In LLVM 18 a decision has a bit for every combination, from the byte at its index. Later it has
 * one for each path, up to the bit at its index. */
static bool place_in_bitmap(struct function_check *check, const struct region *decision,
                            uint64_t paths, bool by_bytes)
{
    const uint64_t index = decision->parameters[BITMAP_INDEX];
    const uint32_t count = decision->parameters[CONDITION_COUNT];
    if (!by_bytes && paths > index) {
        report(check->context, RULE_COVERAGE_BITMAP_RANGE, decision->offset,
               "the decision at %u:%u has %" PRIu64
               " test vectors, which cannot end at bit %" PRIu64,
               decision->line, decision->column, paths, index);
        return false;
    }
    require_feature(check->context, by_bytes ? &coverage_bitmap_bytes : &coverage_bitmap_bits,
                    decision->offset);
    const uint64_t end = by_bytes ? index + ((UINT64_C(1) << count) + 7) / 8 : (index + 7) / 8;
    if (end > check->bitmap_size) {
        check->bitmap_size = end;
        check->bitmap_offset = decision->offset;
    }
    add_saturating(&check->demand.steps, paths);
    return may_nest(check->context, count / CONDITIONS_PER_LEVEL);
}

static bool is_complete(const struct region *decision, const struct region *const *conditions)
{
    for (uint32_t i = 0; i < decision->parameters[CONDITION_COUNT]; i++) {
        if (!conditions[i]) {
            return false;
        }
    }
    return true;
}

bool check_decisions(struct function_check *check)
{
    check->bitmap_size = check->decisions.count = 0;
    if (check->mcdc_walk.count == 0) {
        return true;
    }
    const bool by_bytes = has_byte_indexes(&check->mapping);
    const struct grouping *grouping =
        list_decisions(check, by_bytes) && group_by_range(check) && group_by_nesting(check)
            ? choose_grouping(check, by_bytes)
            : NULL;
    bool sound = grouping != NULL;
    for (size_t i = 0; sound && i < check->decisions.count; i++) {
        const struct decision *decision = &check->decisions.items[i];
        const struct region *const *conditions = &grouping->slots.items[decision->first_slot];
        uint64_t paths = 0;
        sound = (!is_complete(decision->region, conditions) ||
                 count_paths(check, decision->region, conditions, &paths)) &&
                place_in_bitmap(check, decision->region, paths, by_bytes);
    }
    return sound;
}
