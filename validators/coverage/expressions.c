/* Expressions form no cycle, and each has one operation. */
#include "validators/coverage/function.h"

static inline void add_part(struct demand *sum, struct demand part)
{
    add_saturating(&sum->steps, part.steps);
    keep_larger(&sum->depth, part.depth);
    if (part.counter_count > sum->counter_count) {
        sum->counter_count = part.counter_count;
        sum->offset = part.offset;
    }
}

static inline void add_demand(const struct function_check *check, struct demand *sum,
                              uint32_t counter, uint64_t offset)
{
    if (is_expression(counter)) {
        add_part(sum, check->expressions.items[id_of(counter)].demand);
    } else {
        const uint64_t counter_count = tag_of(counter) == TAG_COUNTER ? id_of(counter) + 1 : 0;
        add_part(sum, (struct demand){counter_count, offset, 1, 0});
    }
}

static inline bool note_reference(struct function_check *check, uint32_t counter, uint64_t offset)
{
    if (!is_expression(counter)) {
        return true;
    }
    struct expression_state *state = &check->expressions.items[id_of(counter)];
    if (state->tag != TAG_ZERO && state->tag != tag_of(counter)) {
        report(check->context, RULE_COVERAGE_EXPRESSION_KIND, offset,
               "expression %u is used both as a sum and as a difference", id_of(counter));
        return false;
    }
    state->tag = tag_of(counter);
    return true;
}

/* Puts on the stack those of its operands that are yet to be seen. */
static bool open_expression(struct function_check *check, uint32_t id)
{
    const struct expression *expression = &check->mapping.expressions.items[id];
    check->expressions.items[id].progress = OPEN;
    for (size_t i = 0; i < COUNT_OF(expression->operands); i++) {
        const uint32_t operand = expression->operands[i];
        if (!is_expression(operand)) {
            continue;
        }
        if (check->expressions.items[id_of(operand)].progress == OPEN) {
            report(check->context, RULE_COVERAGE_EXPRESSION_CYCLE, expression->offset,
                   "expression %u depends on itself, through expression %u", id_of(operand), id);
            return false;
        }
        if (!note_reference(check, operand, expression->offset) ||
            (check->expressions.items[id_of(operand)].progress == UNSEEN &&
             !LIST_PUSH(check->context->arena, &check->pending, id_of(operand)))) {
            return false;
        }
    }
    return true;
}

static void close_expression(struct function_check *check, uint32_t id)
{
    const struct expression *expression = &check->mapping.expressions.items[id];
    struct demand demand = {.steps = 1};
    add_demand(check, &demand, expression->operands[0], expression->offset);
    add_demand(check, &demand, expression->operands[1], expression->offset);
    demand.depth++;
    check->expressions.items[id].demand = demand;
    check->expressions.items[id].progress = DONE;
}

static bool visit_expression(struct function_check *check, uint32_t root)
{
    check->pending.count = 0;
    bool sound = LIST_PUSH(check->context->arena, &check->pending, root);
    while (sound && check->pending.count > 0) {
        const uint32_t id = (uint32_t)check->pending.items[check->pending.count - 1];
        if (check->expressions.items[id].progress == UNSEEN) {
            sound = open_expression(check, id);
            continue;
        }
        if (check->expressions.items[id].progress == OPEN) {
            close_expression(check, id);
        }
        check->pending.count--;
    }
    return sound;
}

static inline bool use_counter(struct function_check *check, struct demand *demand,
                               uint32_t counter, uint64_t offset)
{
    add_demand(check, demand, counter, offset);
    return note_reference(check, counter, offset);
}

bool check_expressions(struct function_check *check)
{
    const struct function_mapping *mapping = &check->mapping;
    bool sound = true;
    check->expressions.count = 0;
    for (size_t i = 0; sound && i < mapping->expressions.count; i++) {
        sound = LIST_PUSH(check->context->arena, &check->expressions, (struct expression_state){0});
    }
    for (size_t i = 0; sound && i < mapping->expressions.count; i++) {
        sound =
            check->expressions.items[i].progress == DONE || visit_expression(check, (uint32_t)i);
    }
    /* An expression that no region uses demands nothing. */
    struct demand demand = {0};
    const size_t region_count = sound ? mapping->regions.count : 0;
    for (size_t i = 0; i < region_count; i++) {
        const struct region *region = &mapping->regions.items[i];
        const unsigned count = region_kinds[region->kind].counter_count;
        if ((count > 0 && !use_counter(check, &demand, region->counters[0], region->offset)) ||
            (count > 1 && !use_counter(check, &demand, region->counters[1], region->offset))) {
            return false;
        }
    }
    check->demand = demand;
    return sound;
}
