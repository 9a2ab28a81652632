#include "validators/match/choice.h"

static enum id_relation relation_of(const struct match *match, const struct overlap *overlap)
{
    return match->candidates.items[overlap->candidate].relation;
}

/* Unless functions decide, a raw shard is never from a binary with another id. */
static bool may_claim(const struct profile_index *index, const struct match *match,
                      const struct overlap *overlap)
{
    return index->module_count == 0 || relation_of(match, overlap) != ID_OTHER ||
           functions_decide(match, true);
}

/* A raw shard of one module has no other functions than its binary's, so a smaller program that
 * shares all its code did not write it. */
static bool is_whole(const struct profile_index *index, const struct match *match,
                     const struct overlap *overlap)
{
    return overlap->matched > 0 && overlap->matched == overlap->total &&
           (index->module_count != 1 || overlap->named >= index->by_name.count) &&
           (relation_of(match, overlap) == ID_MISSING ||
            functions_decide(match, index->module_count > 0));
}

/* Programs that are not related share `main` and some inline functions. A raw profile has all the
 * functions of its binary, but a merged one may have only those that ran. */
static bool is_related(const struct profile_index *index, const struct overlap *overlap)
{
    enum { TELLING_MATCHES = 8 };
    return overlap->named > 0 &&
           (2 * overlap->named >= overlap->total || 2 * overlap->named >= index->by_name.count ||
            (index->module_count == 0 && overlap->matched >= TELLING_MATCHES));
}

static int compare_nearness(const void *left, const void *right)
{
    const struct overlap *a = left;
    const struct overlap *b = right;
    int order = compare_u64(b->matched, a->matched);
    order = order != 0 ? order : compare_u64(b->named, a->named);
    order = order != 0 ? order : compare_u64(a->total, b->total);
    return order != 0 ? order : compare_u64(a->candidate, b->candidate);
}

/* One with another id can be only a new build of a binary whose id is not accounted for. */
static overlap_list measure_binaries(struct profile_index *index, const struct match *match)
{
    static const enum id_relation turns[] = {ID_SAME, ID_MISSING, ID_OTHER};
    overlap_list overlaps = {0};
    for (size_t turn = 0; turn < COUNT_OF(turns); turn++) {
        const enum id_relation relation = turns[turn];
        for (size_t i = 0;
             (relation != ID_OTHER || match->unknown_id_count > 0) && i < match->candidates.count;
             i++) {
            const struct candidate *candidate = &match->candidates.items[i];
            if (candidate->relation == relation && has_functions(candidate)) {
                const struct overlap overlap = relation == ID_SAME
                                                   ? claim_binary(index, match, i)
                                                   : measure_binary(index, match, i);
                (void)LIST_PUSH(index->context->arena, &overlaps, overlap);
            }
        }
    }
    LIST_SORT(&overlaps, compare_nearness);
    return overlaps;
}

static bool is_every_name_claimed(const struct profile_index *index)
{
    for (size_t i = 0; i < index->functions.count; i++) {
        if (!first_named(index, index->functions.items[i].name->hash)->is_named) {
            return false;
        }
    }
    return true;
}

/* The usual shard without a build id is all of one binary, and then the others need not be
 * measured. Claims such binaries. Empty unless they leave nothing to any other. */
static overlap_list claim_sole_sources(struct profile_index *index, const struct match *match)
{
    overlap_list overlaps = {0};
    if (index->module_count != 1 || match->has_same_id || match->unknown_id_count > 0 ||
        match->candidates.count == 1) {
        return overlaps;
    }
    for (size_t i = 0, place = 0; i < match->candidates.count; i++) {
        if (may_be_whole(index, match, i, &place)) {
            const struct overlap overlap = measure_binary(index, match, i);
            (void)(is_whole(index, match, &overlap) &&
                   LIST_PUSH(index->context->arena, &overlaps, claim_binary(index, match, i)));
        }
    }
    LIST_SORT(&overlaps, compare_nearness);
    return is_every_name_claimed(index) ? overlaps : (overlap_list){0};
}

/* Claims the binaries that have the profile's ids, those whose every function it has, and then
 * those, the nearest first, that name functions which are still without a binary. Returns all that
 * were compared, the nearest first. */
static overlap_list claim_sources(struct profile_index *index, const struct match *match)
{
    const overlap_list overlaps = measure_binaries(index, match);
    for (size_t i = 0; i < overlaps.count; i++) {
        struct overlap *overlap = &overlaps.items[i];
        if (!overlap->is_claimed && is_whole(index, match, overlap)) {
            *overlap = claim_binary(index, match, overlap->candidate);
        }
    }
    for (size_t i = 0; i < overlaps.count; i++) {
        struct overlap *overlap = &overlaps.items[i];
        if (!overlap->is_claimed && overlap->newly_named > 0 && is_related(index, overlap) &&
            may_claim(index, match, overlap) &&
            measure_binary(index, match, overlap->candidate).newly_named > 0) {
            *overlap = claim_binary(index, match, overlap->candidate);
        }
    }
    return overlaps;
}

/* Whether the strays have about the binary's functions. A library shares inline functions with its
 * program, so a binary that wrote another module of the file must have nearly the very same. */
static bool resembles_strays(const struct profile_index *index, const struct match *match,
                             const struct overlap *overlap)
{
    const uint64_t shared = overlap->stray_named;
    if (relation_of(match, overlap) == ID_SAME) {
        return 10 * shared >= 9 * overlap->total && 10 * shared >= 9 * index->stray_name_count;
    }
    if (relation_of(match, overlap) == ID_MISSING || overlap->newly_named == 0) {
        return false;
    }
    const bool has_all_strays = shared > 1 && shared >= index->stray_name_count;
    const bool has_most_strays =
        2 * shared >= index->stray_name_count || index->stray_module_count > 1;
    return has_all_strays || (has_most_strays && 2 * shared >= overlap->total);
}

/* The binary of which another build wrote the profile or a part of it, or NO_INDEX. */
static size_t find_rebuilt(const struct profile_index *index, const struct match *match,
                           const overlap_list *overlaps)
{
    for (size_t i = 0; i < overlaps->count; i++) {
        const struct overlap *overlap = &overlaps->items[i];
        /* A binary without an id may well have written the strays. */
        if (overlap->is_claimed && relation_of(match, overlap) == ID_MISSING &&
            index->stray_name_count > 0 && overlap->stray_named >= index->stray_name_count) {
            return NO_INDEX;
        }
    }
    for (size_t i = 0; i < overlaps->count; i++) {
        const struct overlap *overlap = &overlaps->items[i];
        if ((overlap->is_claimed && relation_of(match, overlap) == ID_OTHER) ||
            (overlap->stray_named > 0 && resembles_strays(index, match, overlap))) {
            return overlap->candidate;
        }
    }
    return NO_INDEX;
}

/* Returns how many functions the binary has. */
static size_t offer_unprofiled(const struct profile_index *index, const struct match *match,
                               size_t candidate, struct near_search *search)
{
    const struct programs programs = programs_of(&match->candidates.items[candidate]);
    size_t count = 0;
    for (size_t n = 0; n < programs.count; n++) {
        const struct instrumented *program = &programs.items[n];
        count += program->functions.count;
        for (size_t i = 0; i < program->functions.count; i++) {
            const struct counted_function *built = &program->functions.items[i];
            if (!first_named(index, built->name_hash)) {
                offer_near_name(search, instrumented_name(program, built->name_hash), built->hash,
                                candidate);
            }
        }
    }
    return count;
}

static bool any_is_claimed(const overlap_list *overlaps)
{
    for (size_t i = 0; i < overlaps->count; i++) {
        if (overlaps->items[i].is_claimed) {
            return true;
        }
    }
    return false;
}

/* A binary with the profile's id has the profile's very names, so it is not searched. Of those that
 * are not claimed, the nearest are, where they may share no name at all with their own profile. */
static struct near_search find_near_names(const struct profile_index *index,
                                          const struct match *match, const overlap_list *overlaps)
{
    struct near_search search = near_search_in(index->context);
    for (size_t i = 0; i < index->functions.count; i++) {
        const struct profiled *entry = &index->functions.items[i];
        if (!first_named(index, entry->name->hash)->is_named) {
            add_absent_name(&search, entry->name->name, entry->function->hash);
        }
    }
    enum { MOST_UNCLAIMED_FUNCTIONS = 1 << 20 };
    const bool searches_unclaimed = search.rust_count > 0 || !any_is_claimed(overlaps);
    size_t searched = 0;
    for (size_t i = 0; search.absent.count > 0 && i < overlaps->count; i++) {
        const struct overlap *overlap = &overlaps->items[i];
        if (match->candidates.items[overlap->candidate].relation != ID_SAME &&
            (overlap->is_claimed || (searches_unclaimed && searched < MOST_UNCLAIMED_FUNCTIONS))) {
            searched += offer_unprofiled(index, match, overlap->candidate, &search);
        }
    }
    end_near_search(&search);
    return search;
}

static void claim_among(struct profile_index *index, const struct match *match,
                        overlap_list *overlaps, size_t candidate)
{
    for (size_t i = 0; i < overlaps->count; i++) {
        if (overlaps->items[i].candidate == candidate && !overlaps->items[i].is_claimed) {
            overlaps->items[i] = claim_binary(index, match, candidate);
        }
    }
}

/* Where no binary shares enough names, those that are near tell which one is meant. With other
 * hashes in all its symbols, the profile is still of no use to that. */
static void follow_near_names(struct profile_index *index, const struct match *match,
                              struct standing *standing, overlap_list *overlaps)
{
    const bool is_moved = standing->near[NEAR_BUT_FOR_PATH].count > 0;
    const struct near_pairs *near =
        &standing->near[is_moved ? NEAR_BUT_FOR_PATH : NEAR_BUT_FOR_HASHES];
    if (2 * near->count < index->by_name.count - overlaps->items[0].named) {
        memset(standing->near, 0, sizeof standing->near); /* they are near by chance */
        return;
    }
    if (match->candidates.items[near->first_candidate].relation == ID_OTHER) {
        standing->rebuilt = near->first_candidate;
    }
    if (is_moved) {
        claim_among(index, match, overlaps, near->first_candidate);
    }
}

void choose_binaries(struct profile_index *index, const struct match *match, struct arena *arena,
                     struct standing *standing)
{
    overlap_list overlaps = claim_sole_sources(index, match);
    overlaps = overlaps.count > 0 ? overlaps : claim_sources(index, match);
    standing->compared_count = overlaps.count;
    if (overlaps.count == 0) {
        return;
    }
    standing->nearest = overlaps.items[0];
    standing->rebuilt = find_rebuilt(index, match, &overlaps);
    /* Also if it is to be refused, so that its functions are not called absent. */
    claim_among(index, match, &overlaps, standing->rebuilt);
    const struct near_search search = find_near_names(index, match, &overlaps);
    for (size_t i = 0; i < NEARNESS_COUNT; i++) {
        standing->near[i] = search.pairs[i];
        standing->near[i].first_in_profile = copy_name(arena, search.pairs[i].first_in_profile);
        standing->near[i].first_in_binary = copy_name(arena, search.pairs[i].first_in_binary);
    }
    if (count_near(standing) > 0 && !any_is_claimed(&overlaps)) {
        follow_near_names(index, match, standing, &overlaps);
    }
    for (size_t i = 0; i < overlaps.count; i++) {
        (void)(overlaps.items[i].is_claimed &&
               LIST_PUSH(arena, &standing->chosen, overlaps.items[i]));
    }
}
