#include "lib/query/overlap.h"

static double smaller(double a, double b)
{
    return a < b ? a : b;
}

/* The sum, over all counters, of the smaller of a counter's two shares. */
static double edge_overlap(const struct pairing *pairing)
{
    double overlap = 0;
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        const struct function_pair pair = pairing->pairs.items[i];
        const bool comparable = pair.before && pair.after && has_same_form(pair) &&
                                pair.before->shown.counter_count == pair.after->shown.counter_count;
        for (size_t n = 0; comparable && n < pair.before->shown.counter_count; n++) {
            overlap +=
                smaller(share_of((double)pair.before->shown.counters[n], pairing->before.total),
                        share_of((double)pair.after->shown.counters[n], pairing->after.total));
        }
    }
    return overlap;
}

/* The same over all contexts. */
static double context_overlap(struct context *context, const struct pairing *pairing)
{
    const struct function_list *before = pairing->before.list;
    const struct function_list *after = pairing->after.list;
    struct key_map old_contexts = key_map_in(context->arena, context->hash_seed);
    for (size_t i = 0; i < before->contexts.count; i++) {
        key_map_add(&old_contexts, before->contexts.items[i].key, i);
    }
    double overlap = 0;
    for (size_t i = 0; i < after->contexts.count; i++) {
        const size_t old = key_map_find(&old_contexts, after->contexts.items[i].key);
        const uint64_t old_count = old != NO_INDEX ? before->contexts.items[old].count : 0;
        overlap += smaller(share_of((double)old_count, pairing->before.total),
                           share_of((double)after->contexts.items[i].count, pairing->after.total));
    }
    return overlap;
}

/* What the lines of one function have in common. */
struct common_part {
    double samples;
    double share; /* of the function's own samples */
};

static struct common_part common_part_of(struct context *context, struct function_pair pair)
{
    const struct profcheck_function *before = &pair.before->shown;
    const struct profcheck_function *after = &pair.after->shown;
    struct arena arena = arena_on(context->budget);
    struct key_map lines = key_map_in(&arena, context->hash_seed);
    const double old_total = total_of_function(before);
    const double new_total = total_of_function(after);
    /* For LLVM a function without samples is half like any other. */
    struct common_part common = {.share = old_total > 0 && new_total > 0 ? 0 : 0.5};
    for (size_t i = 0; i < before->counter_count; i++) {
        key_map_add(&lines, pair.before->keys[i], i);
    }
    for (size_t i = 0; i < after->counter_count; i++) {
        const size_t line = key_map_find(&lines, pair.after->keys[i]);
        const double old_count = line != NO_INDEX ? (double)before->counters[line] : 0;
        const double new_count = (double)after->counters[i];
        common.samples += smaller(old_count, new_count);
        common.share += smaller(share_of(old_count, old_total), share_of(new_count, new_total));
    }
    arena_clear(&arena);
    return common;
}

/* The overlap is the samples that both have, over those that either has. In the similarity each
 * function counts by its mean share, lessened by how far its share and its lines have moved. */
static struct overlap sample_overlap(struct context *context, const struct pairing *pairing)
{
    const double old_total = pairing->before.total;
    const double new_total = pairing->after.total;
    double in_both = 0;
    double similarity = 0;
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        const struct function_pair pair = pairing->pairs.items[i];
        if (pair.before && pair.after) {
            const struct common_part common = common_part_of(context, pair);
            const double old_share = share_of(total_of_function(&pair.before->shown), old_total);
            const double new_share = share_of(total_of_function(&pair.after->shown), new_total);
            in_both += common.samples;
            similarity +=
                common.share * (1 - distance(old_share, new_share)) * (old_share + new_share) / 2;
        }
    }
    const double in_either = old_total + new_total - in_both;
    const bool both_ran = old_total > 0 && new_total > 0;
    return (struct overlap){share_of(in_both, in_either), both_ran ? similarity : 0};
}

struct overlap measure_overlap(struct context *context, const struct pairing *pairing)
{
    struct overlap measured = {0};
    if (pairing->after.list->are_samples) {
        measured = sample_overlap(context, pairing);
    } else if (pairing->after.list->is_by_context) {
        measured.overlap = measured.similarity = context_overlap(context, pairing);
    } else {
        measured.overlap = measured.similarity = edge_overlap(pairing);
    }
    return measured;
}
