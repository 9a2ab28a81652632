#include "lib/query/pairing.h"

double total_of_function(const struct profcheck_function *function)
{
    if (function->total < UINT64_MAX) {
        return (double)function->total;
    }
    double total = 0;
    for (size_t i = 0; i < function->counter_count; i++) {
        total += (double)function->counters[i];
    }
    return total;
}

/* ---- The two sides ---- */

static uint64_t key_of_function(uint64_t id, uint64_t hash)
{
    return scatter_widely(id, 0) ^ hash;
}

static bool are_alike(const struct idle_function *a, const struct idle_function *b)
{
    return a->id == b->id && a->hash == b->hash && a->shape == b->shape &&
           a->is_second_stage == b->is_second_stage;
}

/* The idle functions of one profile, and which of them the other has too. */
struct idlers {
    const struct idle_function *items;
    size_t count;
    bool *is_in_both;
};

static struct idlers idlers_of(struct arena *arena, const struct function_list *list)
{
    bool *is_in_both = arena_alloc(arena, list->idle.count, sizeof *is_in_both);
    return (struct idlers){list->idle.items, is_in_both ? list->idle.count : 0, is_in_both};
}

/* Two profiles of one program have them in one order, so most need no search. */
static void find_common_idlers(struct context *context, struct idlers before, struct idlers after)
{
    struct key_map old = key_map_in(context->arena, context->hash_seed);
    for (size_t i = 0, likely = 0; i < after.count && !context->budget->exhausted; i++) {
        const struct idle_function *idle = &after.items[i];
        size_t found = likely;
        if (found >= before.count || !are_alike(&before.items[found], idle)) {
            const bool is_new = old.slot_count == 0 && key_map_reserve(&old, before.count);
            for (size_t n = 0; is_new && n < before.count; n++) {
                key_map_add(&old, key_of_function(before.items[n].id, before.items[n].hash), n);
            }
            found = key_map_find(&old, key_of_function(idle->id, idle->hash));
        }
        if (found < before.count && are_alike(&before.items[found], idle) &&
            !before.is_in_both[found]) {
            before.is_in_both[found] = after.is_in_both[i] = true;
            likely = found + 1;
        }
    }
    key_map_clear(&old);
}

/* NULL when the budget is exhausted. */
static const struct listed_function *in_full(struct context *context,
                                             const struct idle_function *idle)
{
    if (!spend_work(context, idle->name.size)) {
        return NULL;
    }
    const struct listed_function function = {
        .shown = {.name = printable_name(context->arena, idle->name),
                  .guid = idle->id,
                  .hash = idle->hash},
        .id = idle->id,
        .shape = idle->shape,
        .is_second_stage = idle->is_second_stage};
    return arena_copy(context->arena, &function, 1, sizeof function);
}

static void add_to_side(struct arena *arena, struct side *side,
                        const struct listed_function *function)
{
    if (function && LIST_PUSH(arena, &side->functions, (struct function_reference){function})) {
        count_listed(&side->activity, side->list, function);
    }
}

static double total_of_side(const struct side *side)
{
    double total = 0;
    for (size_t i = 0; i < side->list->contexts.count; i++) {
        total += (double)side->list->contexts.items[i].count;
    }
    for (size_t i = 0; !side->list->is_by_context && i < side->functions.count; i++) {
        total += total_of_function(&side->functions.items[i].to->shown);
    }
    return total;
}

static struct side side_of(struct context *context, const struct function_list *list,
                           struct idlers idlers, bool second_stage)
{
    struct side side = {.list = list, .activity.total_count = total_of_contexts(list)};
    for (size_t i = 0; i < list->functions.count; i++) {
        if (list->functions.items[i].is_second_stage == second_stage) {
            add_to_side(context->arena, &side, &list->functions.items[i]);
        }
    }
    for (size_t i = 0; i < idlers.count; i++) {
        if (idlers.items[i].is_second_stage == second_stage && idlers.is_in_both[i]) {
            count_function(&side.activity, false, 0);
        } else if (idlers.items[i].is_second_stage == second_stage) {
            add_to_side(context->arena, &side, in_full(context, &idlers.items[i]));
        }
    }
    sort_references(context->budget, side.functions.items, side.functions.count);
    side.total = total_of_side(&side);
    return side;
}

/* ---- The pairs ---- */

static uint64_t pairing_key(const struct listed_function *function, bool by_hash)
{
    return by_hash ? key_of_function(function->id, function->shown.hash) : function->id;
}

/* Gives each new function without a partner the first free old one that has its key. */
static void find_partners(struct context *context, struct pairing *pairing, bool by_hash,
                          bool *has_partner)
{
    const struct side *after = &pairing->after;
    struct key_map free_pairs = key_map_in(context->arena, context->hash_seed);
    if (by_hash && !key_map_reserve(&free_pairs, pairing->pairs.count)) {
        return;
    }
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        if (!pairing->pairs.items[i].after) {
            key_map_add(&free_pairs, pairing_key(pairing->pairs.items[i].before, by_hash), i);
        }
    }
    for (size_t i = 0; i < after->functions.count; i++) {
        const size_t pair =
            has_partner[i]
                ? NO_INDEX
                : key_map_find(&free_pairs, pairing_key(after->functions.items[i].to, by_hash));
        if (pair < pairing->pairs.count && !pairing->pairs.items[pair].after) {
            pairing->pairs.items[pair].after = after->functions.items[i].to;
            has_partner[i] = true;
        }
    }
    key_map_clear(&free_pairs);
}

/* One name may have several hashes, so those that agree in both are paired first. */
static void pair_sides(struct context *context, struct pairing *pairing)
{
    const struct side *before = &pairing->before;
    const struct side *after = &pairing->after;
    bool *has_partner = arena_alloc(context->arena, after->functions.count, sizeof *has_partner);
    if (!has_partner) {
        return;
    }
    for (size_t i = 0; i < before->functions.count; i++) {
        (void)LIST_PUSH(context->arena, &pairing->pairs,
                        (struct function_pair){.before = before->functions.items[i].to});
    }
    find_partners(context, pairing, true, has_partner);
    find_partners(context, pairing, false, has_partner);
    for (size_t i = 0; i < after->functions.count; i++) {
        (void)(has_partner[i] ||
               LIST_PUSH(context->arena, &pairing->pairs,
                         (struct function_pair){.after = after->functions.items[i].to}));
    }
}

void pair_functions(struct context *context, const struct function_list *before,
                    const struct function_list *after, struct pairing stages[static STAGE_COUNT])
{
    const struct idlers old_idlers = idlers_of(context->arena, before);
    const struct idlers new_idlers = idlers_of(context->arena, after);
    find_common_idlers(context, old_idlers, new_idlers);
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        stages[stage] = (struct pairing){.before = side_of(context, before, old_idlers, stage > 0),
                                         .after = side_of(context, after, new_idlers, stage > 0)};
        pair_sides(context, &stages[stage]);
    }
}
