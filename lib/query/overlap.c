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
            overlap += smaller(
                share_of(pair.before->shown.counters[n], pairing->before->activity.total_count),
                share_of(pair.after->shown.counters[n], pairing->after->activity.total_count));
        }
    }
    return overlap;
}

/* The same over all allocation contexts, by their bytes. */
static double context_overlap(struct context *context, const struct pairing *pairing)
{
    const struct function_list *before = &pairing->before->list;
    const struct function_list *after = &pairing->after->list;
    struct key_map old_contexts = key_map_in(context->arena, context->hash_seed);
    for (size_t i = 0; i < before->contexts.count; i++) {
        key_map_add(&old_contexts, before->contexts.items[i].key, i);
    }
    double overlap = 0;
    for (size_t i = 0; i < after->contexts.count; i++) {
        const size_t old = key_map_find(&old_contexts, after->contexts.items[i].key);
        const uint64_t old_bytes = old != NO_INDEX ? before->contexts.items[old].bytes : 0;
        overlap +=
            smaller(share_of(old_bytes, pairing->before->activity.total_count),
                    share_of(after->contexts.items[i].bytes, pairing->after->activity.total_count));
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
    struct common_part common = {0};
    for (size_t i = 0; i < before->counter_count; i++) {
        key_map_add(&lines, pair.before->keys[i], i);
    }
    for (size_t i = 0; i < after->counter_count; i++) {
        const size_t line = key_map_find(&lines, pair.after->keys[i]);
        const uint64_t old_count = line != NO_INDEX ? before->counters[line] : 0;
        common.samples += smaller((double)old_count, (double)after->counters[i]);
        common.share +=
            smaller(share_of(old_count, before->total), share_of(after->counters[i], after->total));
    }
    arena_clear(&arena);
    return common;
}

/* The overlap is the samples that both have, over those that either has. In the similarity each
 * function counts by its mean share, lessened by how far its share and its lines have moved. */
static struct overlap sample_overlap(struct context *context, const struct pairing *pairing)
{
    const uint64_t old_total = pairing->before->activity.total_count;
    const uint64_t new_total = pairing->after->activity.total_count;
    double in_both = 0;
    double similarity = 0;
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        const struct function_pair pair = pairing->pairs.items[i];
        if (pair.before && pair.after) {
            const struct common_part common = common_part_of(context, pair);
            const double old_share = share_of(pair.before->shown.total, old_total);
            const double new_share = share_of(pair.after->shown.total, new_total);
            in_both += common.samples;
            similarity +=
                common.share * (1 - distance(old_share, new_share)) * (old_share + new_share) / 2;
        }
    }
    const double in_either = (double)old_total + (double)new_total - in_both;
    return (struct overlap){in_either > 0 ? in_both / in_either : 0, similarity};
}

struct overlap measure_overlap(struct context *context, const struct pairing *pairing)
{
    struct overlap measured = {0};
    if (pairing->after->list.are_samples) {
        measured = sample_overlap(context, pairing);
    } else if (pairing->after->list.are_allocations) {
        measured.overlap = measured.similarity = context_overlap(context, pairing);
    } else {
        measured.overlap = measured.similarity = edge_overlap(pairing);
    }
    /* The shares of a total that has saturated can add up to more. */
    return (struct overlap){smaller(measured.overlap, 1), smaller(measured.similarity, 1)};
}
