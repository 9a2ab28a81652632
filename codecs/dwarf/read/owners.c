#include "codecs/dwarf/read/owners.h"

#include "codecs/base/ranking.h"

/* A claim is sorted and searched for, and one list of ranges may serve any number of entries. */
enum { WORK_PER_CLAIM = 32 };

/* The claims' starts and ends in order. An even place is the start of claim place / 2. */
static struct placed_number *sorted_bounds(struct context *context, struct arena *arena,
                                           const owned_ranges *claims)
{
    struct placed_number *bounds = spend_work(context, WORK_PER_CLAIM * (uint64_t)claims->count)
                                       ? arena_alloc(arena, claims->count, 2 * sizeof *bounds)
                                       : NULL;
    for (size_t i = 0; bounds && i < claims->count; i++) {
        bounds[2 * i] = (struct placed_number){claims->items[i].start, 2 * (uint64_t)i};
        bounds[2 * i + 1] = (struct placed_number){claims->items[i].end, 2 * (uint64_t)i + 1};
    }
    return bounds && sort_placed_numbers(context->budget, bounds, 2 * claims->count) ? bounds
                                                                                     : NULL;
}

/* A tournament of the units that cover an address: node n holds the first of nodes 2n and 2n + 1,
 * and unit u is node count + u. */
struct covering {
    size_t count;
    size_t *claims; /* how many of each unit's */
    uint32_t *first;
};

static void count_claim(struct covering *covering, uint32_t unit, bool starts)
{
    size_t node = covering->count + unit;
    covering->claims[unit] = starts ? covering->claims[unit] + 1 : covering->claims[unit] - 1;
    covering->first[node] = covering->claims[unit] > 0 ? unit : NO_ITEM;
    for (; node > 1; node /= 2) {
        const uint32_t own = covering->first[node];
        const uint32_t other = covering->first[node ^ 1];
        covering->first[node / 2] = own < other ? own : other;
    }
}

void settle_units(struct context *context, const owned_ranges *claims, size_t unit_count,
                  owned_ranges *settled)
{
    const struct placed_number *bounds = sorted_bounds(context, context->arena, claims);
    struct covering covering = {unit_count, arena_alloc(context->arena, unit_count, sizeof(size_t)),
                                arena_alloc(context->arena, unit_count, 2 * sizeof(uint32_t))};
    if (!bounds || !covering.claims || !covering.first) {
        return;
    }
    for (size_t node = 0; node < 2 * unit_count; node++) {
        covering.first[node] = NO_ITEM;
    }
    for (size_t i = 0; i + 1 < 2 * claims->count; i++) {
        count_claim(&covering, claims->items[bounds[i].place / 2].owner, bounds[i].place % 2 == 0);
        const struct owned_range next = {bounds[i].value, bounds[i + 1].value, covering.first[1]};
        if (next.start == next.end || next.owner == NO_ITEM) {
            continue;
        }
        const size_t last = settled->count - 1;
        if (settled->count > 0 && settled->items[last].end == next.start &&
            covering.claims[settled->items[last].owner] > 0) {
            settled->items[last].end = next.end;
        } else if (!LIST_PUSH(context->kept, settled, next)) {
            return;
        }
    }
}

/* A map by start address. Every start that it can come to have is a bound of some claim, so each
 * has a slot, numbered from 1. A Fenwick tree finds the last one in use up to a given slot. */
struct scope_map {
    size_t count;
    struct owned_range *slots; /* empty while unused */
    size_t *last_used;
};

static size_t lowest_bit(size_t number)
{
    return number & (~number + 1);
}

static void store(struct scope_map *map, size_t slot, struct owned_range range)
{
    map->slots[slot] = range;
    for (size_t at = slot; at <= map->count && map->last_used[at] < slot; at += lowest_bit(at)) {
        map->last_used[at] = slot;
    }
}

/* Slot 0, which stays empty, if there is none. */
static size_t last_used_until(const struct scope_map *map, size_t slot)
{
    while (slot > 0 && map->last_used[slot] == 0) {
        slot -= lowest_bit(slot);
    }
    return map->last_used[slot];
}

static void enter_claim(struct scope_map *map, struct owned_range claim,
                        const size_t slot[static 2])
{
    struct owned_range *outer = &map->slots[last_used_until(map, slot[0])];
    if (claim.end < outer->end) {
        store(map, slot[1], (struct owned_range){claim.end, outer->end, outer->owner});
    }
    outer->end = outer->end < claim.start ? outer->end : claim.start;
    store(map, slot[0], claim);
}

static void settle_in(struct context *context, struct arena *arena, const owned_ranges *claims,
                      owned_ranges *settled)
{
    const size_t bound_count = 2 * claims->count;
    const struct placed_number *bounds = sorted_bounds(context, arena, claims);
    size_t *slot_of = arena_alloc(arena, bound_count, sizeof *slot_of);
    struct scope_map map = {.slots = arena_alloc(arena, bound_count + 1, sizeof *map.slots),
                            .last_used = arena_alloc(arena, bound_count + 1, sizeof(size_t))};
    if (!bounds || !slot_of || !map.slots || !map.last_used) {
        return;
    }
    for (size_t i = 0; i < bound_count; i++) {
        map.count += i == 0 || bounds[i].value != bounds[i - 1].value;
        slot_of[bounds[i].place] = map.count;
    }
    for (size_t i = 0; i < claims->count; i++) {
        enter_claim(&map, claims->items[i], &slot_of[2 * i]);
    }
    for (size_t slot = 1; slot <= map.count; slot++) {
        if (map.slots[slot].end != 0 && !LIST_PUSH(context->kept, settled, map.slots[slot])) {
            return;
        }
    }
}

void settle_scopes(struct context *context, const owned_ranges *claims, owned_ranges *settled)
{
    struct arena arena = arena_on(context->budget);
    settle_in(context, &arena, claims, settled);
    arena_clear(&arena);
}
