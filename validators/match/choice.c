#include "validators/match/choice.h"

/* One with another id can be only a new build of a binary whose id is not accounted for. */
static bool may_be_source(const struct match *match, const struct candidate *candidate)
{
    return (candidate->relation != ID_OTHER || match->has_id_elsewhere) && has_functions(candidate);
}

/* Programs that are not related share `main` and some inline functions. A raw profile has all the
 * functions of its binary, but a merged one may have only those that ran. */
static bool is_related(const struct profile_index *index, const struct overlap *overlap)
{
    enum { TELLING_MATCHES = 8 };
    const bool is_raw = index->model->layout.raw.profiles.count > 0;
    return overlap->named > 0 &&
           (2 * overlap->named >= overlap->total || 2 * overlap->named >= index->by_name.count ||
            (!is_raw && overlap->matched >= TELLING_MATCHES));
}

static int compare_nearness(const void *left, const void *right)
{
    const struct overlap *a = left;
    const struct overlap *b = right;
    int order = compare_u64(b->matched, a->matched);
    order = order != 0 ? order : compare_u64(a->total, b->total);
    return order != 0 ? order : compare_u64(a->candidate, b->candidate);
}

static struct overlap claim_if_certain(struct profile_index *index, const struct match *match,
                                       size_t candidate)
{
    const enum id_relation relation = match->candidates.items[candidate].relation;
    if (relation == ID_SAME) {
        return claim_binary(index, match, candidate);
    }
    const struct overlap overlap = measure_binary(index, match, candidate);
    const bool is_whole = overlap.matched > 0 && overlap.matched == overlap.total;
    return is_whole && (relation == ID_MISSING || match->limit_stale)
               ? claim_binary(index, match, candidate)
               : overlap;
}

overlap_list choose_binaries(struct profile_index *index, const struct match *match)
{
    overlap_list overlaps = {0};
    for (size_t i = 0; i < match->candidates.count; i++) {
        if (may_be_source(match, &match->candidates.items[i])) {
            const struct overlap overlap = claim_if_certain(index, match, i);
            (void)LIST_PUSH(index->context->arena, &overlaps, overlap);
        }
    }
    LIST_SORT(&overlaps, compare_nearness);
    for (size_t i = 0; i < overlaps.count; i++) {
        struct overlap *overlap = &overlaps.items[i];
        if (!overlap->is_claimed && overlap->newly_named > 0 && is_related(index, overlap) &&
            measure_binary(index, match, overlap->candidate).newly_named > 0) {
            *overlap = claim_binary(index, match, overlap->candidate);
        }
    }
    return overlaps;
}
