/* Finds the conditions of each MC/DC decision. */
#include "codecs/base/key_map.h"
#include "validators/coverage/function.h"

static bool begin_grouping(struct function_check *check, struct grouping *grouping)
{
    bool has_room = true;
    grouping->slots.count = check->pending.count = 0;
    grouping->stray = NULL;
    grouping->nests = false;
    for (size_t i = 0; i < check->decisions.count; i++) {
        struct decision *decision = &check->decisions.items[i];
        decision->missing = decision->region->parameters[CONDITION_COUNT];
        for (uint32_t n = 0; has_room && n < decision->missing; n++) {
            has_room = LIST_PUSH(check->context->arena, &grouping->slots, NULL);
        }
    }
    return has_room;
}

/* False if the decision has no free place with the condition's id. */
static bool place(struct grouping *grouping, struct decision *decision,
                  const struct region *condition)
{
    const uint32_t id = condition->parameters[CONDITION_ID];
    if (id == 0 || id > decision->region->parameters[CONDITION_COUNT] ||
        grouping->slots.items[decision->first_slot + id - 1]) {
        return false;
    }
    grouping->slots.items[decision->first_slot + id - 1] = condition;
    decision->missing--;
    return true;
}

static bool end_grouping(const struct function_check *check, struct grouping *grouping)
{
    if (!grouping->stray && check->pending.count > 0) {
        grouping->stray = check->decisions.items[check->pending.items[0]].region;
    }
    return !check->context->budget->exhausted;
}

static bool covers(const struct function_check *check, size_t index, size_t file,
                   const struct region *region)
{
    const struct decision *decision = &check->decisions.items[index];
    return check->owners.items[file] == index ||
           (decision->file == file && start_of(region) >= start_of(decision->region) &&
            end_of(region) <= end_of(decision->region));
}

/* Gives an expansion or a condition to the oldest unfilled decision that can take it. */
static bool offer(struct function_check *check, size_t file, const struct region *region)
{
    size_t *open = check->pending.items;
    for (size_t i = 0; i < check->pending.count; i++) {
        struct decision *decision = &check->decisions.items[open[i]];
        if (!covers(check, open[i], file, region)) {
            continue;
        }
        if (region->kind == REGION_EXPANSION) {
            check->owners.items[region->parameters[EXPANDED_FILE]] = open[i];
            return true;
        }
        if (place(&check->by_range, decision, region)) {
            if (decision->missing == 0) {
                memmove(&open[i], &open[i + 1], (--check->pending.count - i) * sizeof *open);
            }
            return true;
        }
    }
    return false;
}

bool group_by_range(struct function_check *check)
{
    struct context *context = check->context;
    const struct function_mapping *mapping = &check->mapping;
    bool going = begin_grouping(check, &check->by_range);
    check->owners.count = 0;
    for (size_t id = 0; going && id < mapping->files.count; id++) {
        going = LIST_PUSH(context->arena, &check->owners, NO_INDEX);
    }
    size_t next_decision = 0;
    for (size_t id = 0; going && id < mapping->files.count; id++) {
        const struct mapped_file *file = &mapping->files.items[id];
        for (size_t i = 0; going && i < file->region_count; i++) {
            const struct region *region = &mapping->regions.items[file->first_region + i];
            if (region->kind == REGION_DECISION) {
                going = LIST_PUSH(context->arena, &check->pending, next_decision++);
            } else if (region->kind == REGION_EXPANSION || region->kind == REGION_CONDITION) {
                const bool is_stray = !offer(check, id, region) && region->kind == REGION_CONDITION;
                check->by_range.stray = is_stray ? region : NULL;
                going = !is_stray && spend_work(context, check->pending.count);
            }
        }
    }
    return end_grouping(check, &check->by_range);
}

/* The decisions are listed in the order of their regions. */
static size_t index_of(const struct function_check *check, const struct region *decision)
{
    size_t low = 0;
    for (size_t high = check->decisions.count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(check->decisions.items[middle].region <= decision ? &low : &high) = middle;
    }
    return low;
}

bool group_by_nesting(struct function_check *check)
{
    struct grouping *grouping = &check->by_nesting;
    bool going = begin_grouping(check, grouping);
    for (size_t i = 0; going && i < check->mcdc_walk.count; i++) {
        const struct region *region = check->mcdc_walk.items[i];
        const size_t depth = check->pending.count;
        if (region->kind == REGION_DECISION) {
            grouping->nests |= depth > 0;
            going = LIST_PUSH(check->context->arena, &check->pending, index_of(check, region));
            continue;
        }
        struct decision *innermost =
            depth > 0 ? &check->decisions.items[check->pending.items[depth - 1]] : NULL;
        going = innermost && place(grouping, innermost, region);
        grouping->stray = going ? NULL : region;
        check->pending.count -= going && innermost->missing == 0;
    }
    return end_grouping(check, grouping);
}
