#include "validators/match/known_shards.h"

#include "codecs/instr/indexed/tally.h"
#include "validators/instr/raw_known.h"
#include "validators/match/standing.h"

static void add_weight(uint64_t *weight, struct reader counters, uint64_t flags)
{
    uint64_t sum = *weight;
    while ((flags & FLAG_BYTE_COVERAGE) && counters.left > 0) {
        sum += read_u8(&counters) == 0;
    }
    while (counters.left >= 8) {
        const uint64_t count = read_u64(&counters);
        add_saturating(&sum, count < SMALLEST_PSEUDO_COUNT ? count : 0);
    }
    *weight = sum;
}

static void weigh_shard(const struct recognition *shard, struct weights *weights)
{
    const struct standing *standing = shard->known->standing;
    size_t first_record = 0;
    size_t next = 0;
    for (size_t i = 0; i < shard->counters.count; i++) {
        const struct known_profile *profile = &shard->known->profiles.items[i];
        const struct reader counters = shard->counters.items[i];
        for (size_t n = 0; n < profile->counter_runs.count; n++) {
            add_weight(&weights->total, counters_at(counters, profile->counter_runs.items[n]),
                       standing->flags);
        }
        const size_t end = first_record + profile->program.places.count;
        for (; next < standing->unmatched_records.count &&
               standing->unmatched_records.items[next].record < end;
             next++) {
            const struct unmatched_record unmatched = standing->unmatched_records.items[next];
            add_weight(&weights->of_unmatched[unmatched.function],
                       counters_at(counters,
                                   profile->program.places.items[unmatched.record - first_record]),
                       standing->flags);
        }
        first_record = end;
    }
}

bool match_known_shard(struct match *match)
{
    const struct recognition *shard = match->context->facts.provenance.recognition;
    if (!shard || !shard->known) {
        return false;
    }
    const struct standing *standing = shard->known->standing;
    struct weights weights = {
        .of_unmatched =
            arena_alloc(match->context->arena, standing->unmatched.count, sizeof(uint64_t))};
    if (weights.of_unmatched) {
        weigh_shard(shard, &weights);
        report_standing(match, standing, &weights);
    }
    return true;
}

struct matched_file {
    const struct match *match;
    const struct instr_model *model;
};

/* Finds it once more, at no cost to the check. */
static const struct standing *make_standing(struct arena *arena, const void *source)
{
    const struct matched_file *file = source;
    struct budget budget = budget_unlimited();
    struct arena scratch = arena_on(&budget);
    struct context context = context_fork_quietly(file->match->context, &scratch);
    struct match match = *file->match;
    context.budget = &budget;
    match.context = &context;
    const struct standing *standing = find_standing(&match, file->model, arena);
    arena_clear(&scratch);
    return standing;
}

void remember_matched_file(const struct match *match, const struct instr_model *model)
{
    const struct recognition *recognition = match->context->facts.provenance.recognition;
    if (recognition && model->content.functions.count > 0 && model->content.detached.count == 0) {
        remember_file(match->context, recognition, make_standing,
                      &(struct matched_file){match, model});
    }
}
