#include "validators/instr/raw_known.h"

bool begin_file_search(const struct context *context, struct cache_search *search)
{
    /* With an odd size, more steps follow, and have only the memory that is left. */
    if (!context->cache || context->input->size % 8 != 0) {
        return false;
    }
    struct context looking = context_fork_quietly(context, context->arena);
    struct raw_file file;
    struct raw_profile first;
    if (!raw_open(&looking, &file) || !raw_next_profile(&looking, &file, &first) ||
        !raw_find_sections(&looking, &first) || !raw_can_learn(&first)) {
        return false;
    }
    *search = cache_search_for(context->cache, raw_fingerprint(&first));
    return true;
}

/* A match also loads the input's values. */
static bool is_affordable(const struct context *context, const struct known_file *known)
{
    const uint64_t *limit = context->budget->limit;
    const uint64_t size = context->input->size;
    const bool loads_values = context->facts.provenance.wanted && size > known->size_without_values;
    const uint64_t values = loads_values ? 2 * (size - known->size_without_values) : 0;
    bool affordable = known->cost[RESOURCE_MEMORY] + values <= limit[RESOURCE_MEMORY];
    for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
        affordable &= known->cost[resource] <= limit[resource];
    }
    return affordable;
}

const struct known_file *next_known_file(const struct context *context, struct cache_search *search)
{
    const struct known_file *known = cache_next(search);
    while (known && !is_affordable(context, known)) {
        known = cache_next(search);
    }
    return known;
}

void take_known_totals(struct context *context, const struct known_file *known,
                       struct totals *totals)
{
    totals->usefulness.records = known->records;
    const size_t size = known->shapes.count * sizeof *known->shapes.items;
    struct function_shape *shapes = size > 0 ? arena_alloc_unset(context->kept, size) : NULL;
    if (shapes) {
        context->facts.shapes.items = memcpy(shapes, known->shapes.items, size);
        context->facts.shapes.count = context->facts.shapes.capacity = known->shapes.count;
    }
}

static struct known_profile learn_profile(struct context *context, struct raw_profile *profile)
{
    struct known_profile known = {.program = raw_learn_program(context, profile, context->arena),
                                  .has_compressed_names =
                                      has_compressed_chunk(profile->sections[RAW_NAMES])};
    for (size_t i = 0; i < known.program.places.count; i++) {
        const struct record_place place = known.program.places.items[i];
        const size_t runs = known.counter_runs.count;
        struct record_place *last = runs > 0 ? &known.counter_runs.items[runs - 1] : NULL;
        if (last && last->counters_at + last->counters_size == place.counters_at) {
            last->counters_size += place.counters_size;
        } else {
            (void)LIST_PUSH(context->arena, &known.counter_runs, place);
        }
    }
    return known;
}

struct file_offer {
    const struct context *check;
    struct known_file known; /* as far as it needs no memory */
    standing_maker *make_standing;
    const void *source;
};

static const void *learn_file(struct arena *arena, const void *source)
{
    const struct file_offer *offer = source;
    const struct facts *facts = &offer->check->facts;
    struct context context = context_fork_quietly(offer->check, arena);
    context.budget = arena->budget;
    struct known_file *known = arena_copy(arena, &offer->known, 1, sizeof *known);
    struct raw_file file;
    if (!known || !raw_open(&context, &file)) {
        return NULL;
    }
    known->shapes.items =
        arena_copy(arena, facts->shapes.items, facts->shapes.count, sizeof *facts->shapes.items);
    known->shapes.count = facts->shapes.count;
    for (struct raw_profile profile; raw_next_profile(&context, &file, &profile);) {
        if (!raw_find_sections(&context, &profile) || !raw_can_learn(&profile) ||
            !LIST_PUSH(arena, &known->profiles, learn_profile(&context, &profile))) {
            return NULL;
        }
    }
    known->standing = offer->make_standing ? offer->make_standing(arena, offer->source) : NULL;
    return known->standing || !offer->make_standing ? known : NULL;
}

/* Shards differ in the calls that they have made, for which a check keeps an address for each
 * function and a view for each site. An arena holds up to twice what it is asked for. */
static uint64_t most_memory(const struct budget *budget, const struct totals *totals)
{
    enum { SLACK = 1 << 20, PER_FUNCTION = 96, PER_SITE = 4 * sizeof(struct value_kind_view) };
    const uint64_t targets = totals->value_sites > 0 ? totals->usefulness.records.functions : 0;
    return 2 * budget->peak_memory + SLACK + PER_FUNCTION * targets +
           PER_SITE * totals->value_sites;
}

void remember_file(const struct context *context, const struct recognition *recognition,
                   standing_maker *make, const void *source)
{
    const struct totals *totals = &recognition->totals;
    struct file_offer offer = {
        context,
        {.size_without_values = context->input->size - VALUE_PAIR_SIZE * totals->values,
         .records = totals->usefulness.records},
        make,
        source};
    uint64_t *cost = offer.known.cost;
    for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
        cost[resource] = recognition->after_check.spent[resource];
        keep_larger(&cost[resource], context->budget->spent[resource]);
    }
    cost[RESOURCE_MEMORY] = most_memory(context->budget, totals);
    if (recognition->is_worth_keeping && !context->budget->exhausted &&
        is_affordable(context, &offer.known)) {
        cache_offer(&recognition->search, learn_file, &offer);
    }
}
