#include "lib/families/coverage/shares.h"

#include "lib/families/coverage/owners.h"
#include "lib/families/instr/combined.h"

struct shared_sums shared_sums_beside(const struct summing *summing)
{
    return (struct shared_sums){.summing = {.arena = summing->arena,
                                            .hash_seed = summing->hash_seed,
                                            .target = summing->target},
                                .owners = interner_in(summing->arena, summing->hash_seed)};
}

/* NULL when memory ran out. */
static void *sum_for(struct shared_sums *shares, const bool *is_owner, size_t count)
{
    struct arena *arena = shares->summing.arena;
    const size_t index = intern_copy(&shares->owners, is_owner, count * sizeof *is_owner);
    if (index == shares->sums.count) {
        void *sum = arena_alloc(arena, 1, combined_sum_ops.size);
        if (sum && LIST_PUSH(arena, &shares->sums, sum)) {
            combined_sum_ops.init(sum, &shares->summing);
        }
    }
    return arena->budget->exhausted ? NULL : shares->sums.items[index];
}

static void add_parts(struct shared_sums *shares, struct context *context, struct origin origin,
                      uint64_t weight)
{
    const struct match *match = origin.match;
    const owned_parts parts = find_owners(context, origin.format, match);
    origin.match = NULL; /* a share has no shares */
    for (size_t i = 0; i < parts.count && !context->budget->exhausted; i++) {
        const struct input part = input_in_memory(parts.items[i].bytes);
        struct context of_part = context_fork_quietly(context, context->arena);
        of_part.input = &part;
        void *sum = sum_for(shares, parts.items[i].is_owner, match->candidates.count);
        shares->summing.input_number++;
        /* What the whole sum has taken, a part of it can take. */
        (void)(sum && combined_sum_ops.add(sum, &of_part, &origin, weight));
    }
}

void add_to_shares(struct shared_sums *shares, const struct context *context,
                   const struct origin *origin, uint64_t weight)
{
    const struct match *match = origin->match;
    if (!match || !match->options->by_binary || match->candidates.count < 2) {
        return;
    }
    /* The file is in by now, and has kept to its limits. A failure here is the sum's. */
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    struct context own = context_fork_quietly(context, &arena);
    own.budget = &budget;
    add_parts(shares, &own, *origin, weight);
    arena_clear(&arena);
    if (budget.exhausted) {
        budget_allocation_failed(shares->summing.arena->budget);
    }
}
