#include "codecs/coverage/hits/evaluation.h"

struct evaluator {
    struct arena *arena;
    const struct function_mapping *mapping;
    struct numbers counters;
    struct evaluation *evaluation;
    bool lacks_counter;
};

static bool is_ready(const struct evaluator *evaluator, uint32_t counter)
{
    return !is_expression(counter) ||
           evaluator->evaluation->expressions.items[id_of(counter)].is_known;
}

/* Of a counter that is ready. */
static uint64_t value_of(struct evaluator *evaluator, uint32_t counter)
{
    if (is_expression(counter)) {
        return evaluator->evaluation->expressions.items[id_of(counter)].value;
    }
    if (tag_of(counter) == TAG_ZERO) {
        return 0;
    }
    const bool is_there = id_of(counter) < evaluator->counters.count;
    evaluator->lacks_counter |= !is_there;
    return is_there ? evaluator->counters.items[id_of(counter)] : 0;
}

/* An expression waits on the stack until both of its operands are ready. */
static bool make_ready(struct evaluator *evaluator, uint32_t root)
{
    struct evaluation *evaluation = evaluator->evaluation;
    evaluation->pending.count = 0;
    bool has_room =
        is_ready(evaluator, root) || LIST_PUSH(evaluator->arena, &evaluation->pending, root);
    while (has_room && evaluation->pending.count > 0) {
        const uint32_t counter = evaluation->pending.items[evaluation->pending.count - 1];
        const uint32_t *operands = evaluator->mapping->expressions.items[id_of(counter)].operands;
        const uint32_t awaited = operands[is_ready(evaluator, operands[0])];
        if (!is_ready(evaluator, awaited)) {
            has_room = LIST_PUSH(evaluator->arena, &evaluation->pending, awaited);
            continue;
        }
        const uint64_t left = value_of(evaluator, operands[0]);
        const uint64_t right = value_of(evaluator, operands[1]);
        evaluation->expressions.items[id_of(counter)] =
            (struct computed){tag_of(counter) == TAG_SUM ? left + right : left - right, true};
        evaluation->pending.count--;
    }
    return has_room;
}

/* A file id may start with an expansion, and so on. All of such a chain start with one count. */
static uint64_t starting_count(const struct evaluator *evaluator, uint32_t file)
{
    const struct function_mapping *mapping = evaluator->mapping;
    struct computed *known = evaluator->evaluation->files.items;
    uint32_t last = file;
    while (!known[last].is_known) {
        const size_t first = mapping->files.items[last].first_region;
        if (mapping->regions.items[first].kind == REGION_EXPANSION) {
            last = mapping->regions.items[first].parameters[EXPANDED_FILE];
        } else {
            known[last] =
                (struct computed){evaluator->evaluation->regions.items[first].of[0], true};
        }
    }
    while (file != last) {
        known[file] = known[last];
        file = mapping->regions.items[mapping->files.items[file].first_region]
                   .parameters[EXPANDED_FILE];
    }
    return known[last].value;
}

static bool clear(struct arena *arena, const struct function_mapping *mapping,
                  struct evaluation *evaluation)
{
    bool has_room = true;
    evaluation->regions.count = evaluation->expressions.count = evaluation->files.count = 0;
    for (size_t i = 0; has_room && i < mapping->regions.count; i++) {
        has_room = LIST_PUSH(arena, &evaluation->regions, (struct region_counts){0});
    }
    for (size_t i = 0; has_room && i < mapping->expressions.count; i++) {
        has_room = LIST_PUSH(arena, &evaluation->expressions, (struct computed){0});
    }
    for (size_t i = 0; has_room && i < mapping->files.count; i++) {
        has_room = LIST_PUSH(arena, &evaluation->files, (struct computed){0});
    }
    return has_room;
}

bool evaluate_mapping(struct arena *arena, const struct function_mapping *mapping,
                      const struct numbers *counters, struct evaluation *evaluation)
{
    const bool has_room = clear(arena, mapping, evaluation);
    if (!has_room || !counters) {
        return has_room;
    }
    struct evaluator evaluator = {arena, mapping, *counters, evaluation, false};
    for (size_t i = 0; i < mapping->regions.count; i++) {
        const struct region *region = &mapping->regions.items[i];
        for (size_t n = 0; n < region_kinds[region->kind].counter_count; n++) {
            if (!make_ready(&evaluator, region->counters[n])) {
                return false;
            }
            evaluation->regions.items[i].of[n] = value_of(&evaluator, region->counters[n]);
        }
    }
    for (size_t i = 0; i < mapping->regions.count; i++) {
        const struct region *region = &mapping->regions.items[i];
        if (region->kind == REGION_EXPANSION) {
            evaluation->regions.items[i].of[0] =
                starting_count(&evaluator, region->parameters[EXPANDED_FILE]);
        }
    }
    return !evaluator.lacks_counter;
}
