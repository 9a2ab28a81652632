#include "validators/match/standing.h"

#include "codecs/instr/indexed/tally.h"
#include "validators/match/choice.h"
#include "validators/match/report_loss.h"

/* A profile of two stages is held only to the stage that the binaries are built for. */
static bool is_of_other_stage(const struct profile_index *index, const struct profiled *entry)
{
    const bool is_sensitive = (entry->function->hash & CONTEXT_SENSITIVE_HASH_BIT) != 0;
    return (index->model->content.flags & FLAG_CONTEXT_SENSITIVE) && index->module_count == 0 &&
           !index->has_stage[is_sensitive] && index->has_stage[!is_sensitive];
}

/* Another record of a name that matches is from a program that was not given. */
static enum function_state state_of(const struct profile_index *index, const struct profiled *entry)
{
    if (is_of_other_stage(index, entry)) {
        return FUNCTION_OF_OTHER_STAGE;
    }
    if (entry->is_matched) {
        return FUNCTION_MATCHED;
    }
    const struct profiled *first = first_named(index, entry->name->hash);
    return first->is_named && !first->name_is_matched ? FUNCTION_STALE : FUNCTION_ABSENT;
}

static struct bytes copy_of(struct arena *arena, struct bytes text)
{
    const uint8_t *copy = arena_copy(arena, text.data, text.size, 1);
    return (struct bytes){copy, copy ? text.size : 0};
}

static void list_unmatched(const struct profile_index *index, struct arena *arena,
                           struct standing *standing)
{
    size_t *place = arena_alloc(index->context->arena, index->functions.count, sizeof *place);
    for (size_t i = 0; place && i < index->functions.count; i++) {
        const struct profiled *entry = &index->functions.items[i];
        struct unmatched_function function = {*entry->name, state_of(index, entry)};
        standing->functions.total += function.state != FUNCTION_OF_OTHER_STAGE;
        standing->functions.stale += function.state == FUNCTION_STALE;
        standing->functions.absent += function.state == FUNCTION_ABSENT;
        place[i] = function.state == FUNCTION_MATCHED ? NO_INDEX : standing->unmatched.count;
        if (place[i] != NO_INDEX) {
            function.name.name = copy_of(arena, function.name.name);
            (void)LIST_PUSH(arena, &standing->unmatched, function);
        }
    }
    for (size_t i = 0; place && i < index->model->content.functions.count; i++) {
        const struct unmatched_record record = {i, place[index->function_of_record[i]]};
        (void)(record.function != NO_INDEX &&
               LIST_PUSH(arena, &standing->unmatched_records, record));
    }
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

static bool has_build_script(const struct profile_index *index)
{
    for (size_t i = 0; i < index->functions.count; i++) {
        const struct bytes name = index->functions.items[i].name->name;
        if (spend_work(index->context, name.size) && is_of_build_script(name)) {
            return true;
        }
    }
    return false;
}

/* Each chosen binary without one of the profile's ids may be a later build of one that it names. */
static bool lacks_binary(const struct match *match, const struct standing *standing)
{
    size_t without_same_id = 0;
    for (size_t i = 0; i < standing->chosen.count; i++) {
        without_same_id +=
            match->candidates.items[standing->chosen.items[i].candidate].relation != ID_SAME;
    }
    return match->unknown_id_count > without_same_id ||
           (!match->has_same_id && standing->module_count > standing->chosen.count);
}

/* Whether functions that only the binary has would show that. The slices of a universal file may
 * differ anyway, and a linker leaves out parts of an object. */
static bool may_be_later_build(const struct candidate *candidate)
{
    const struct programs programs = programs_of(candidate);
    return candidate->relation != ID_SAME && programs.count == 1 &&
           !programs.items->object->is_relocatable;
}

/* A raw shard has every function that was built into its binary. */
static void count_unprofiled(const struct profile_index *index, const struct candidate *candidate,
                             struct built_share *share)
{
    const struct programs programs = programs_of(candidate);
    for (size_t i = 0; may_be_later_build(candidate) && i < programs.items->functions.count; i++) {
        const struct counted_function *built = &programs.items->functions.items[i];
        share->total += !built->is_least;
        if (!built->is_least && !first_named(index, built->name_hash) && share->count++ == 0) {
            share->first = instrumented_name(programs.items, built->name_hash);
        }
    }
}

static uint64_t weight_of(const struct instr_function *record)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < record->counters.count; i++) {
        const uint64_t count = record->counters.items[i];
        add_saturating(&weight, count < SMALLEST_PSEUDO_COUNT ? count : 0);
    }
    return weight;
}

/* A sparse profile leaves out what never ran. */
static bool lists_unrun(const struct profile_index *index)
{
    for (size_t i = 0; i < index->functions.count; i++) {
        if (weight_of(index->functions.items[i].function) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether a function that the binary has, and the profile lacks, is new. */
static bool shows_new_functions(const struct standing *standing, const struct candidate *candidate,
                                bool has_unrun)
{
    return may_be_later_build(candidate) &&
           (standing->module_count > 0 || has_unrun ||
            (candidate->relation == ID_OTHER && standing->functions.absent > 0));
}

static void measure_report(const struct profile_index *index, const struct match *match,
                           struct arena *arena, struct standing *standing)
{
    const bool has_unrun = standing->module_count == 0 && lists_unrun(index);
    for (size_t i = 0; i < standing->chosen.count; i++) {
        const size_t chosen = standing->chosen.items[i].candidate;
        const struct candidate *candidate = &match->candidates.items[chosen];
        const struct bytes first =
            list_lost(index, match, chosen, shows_new_functions(standing, candidate, has_unrun),
                      arena, &standing->lost_functions);
        standing->measures_report |= is_mapped(candidate);
        if (standing->lost.first.size == 0) {
            standing->lost.first = copy_of(arena, first);
        }
    }
    struct report_loss loss = report_loss_in(index->context);
    for (size_t i = 0; i < standing->lost_functions.count; i++) {
        key_map_add(&loss.lost, standing->lost_functions.items[i].key, 0);
    }
    for (size_t i = 0; loss.lost.count > 0 && i < standing->chosen.count; i++) {
        count_reported(&loss, &match->candidates.items[standing->chosen.items[i].candidate]);
    }
    standing->lost.count = loss.lost.count;
    standing->lost.total = loss.functions.count;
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
        return;
    }
    if (match->candidates.items[near->first_candidate].relation == ID_OTHER) {
        standing->rebuilt = near->first_candidate;
    }
    if (is_moved) {
        claim_among(index, match, overlaps, near->first_candidate);
    }
}

static void choose(struct profile_index *index, const struct match *match, struct arena *arena,
                   struct standing *standing)
{
    overlap_list overlaps = choose_binaries(index, match);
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
        standing->near[i].first_in_profile = copy_of(arena, search.pairs[i].first_in_profile);
        standing->near[i].first_in_binary = copy_of(arena, search.pairs[i].first_in_binary);
    }
    if (count_near(standing) > 0 && !any_is_claimed(&overlaps)) {
        follow_near_names(index, match, standing, &overlaps);
    }
    for (size_t i = 0; i < overlaps.count; i++) {
        (void)(overlaps.items[i].is_claimed &&
               LIST_PUSH(arena, &standing->chosen, overlaps.items[i]));
    }
}

const struct standing *find_standing(const struct match *match, const struct instr_model *model,
                                     struct arena *arena)
{
    struct standing *standing = arena_alloc(arena, 1, sizeof *standing);
    struct profile_index index;
    if (!standing || !index_profile(match, model, &index)) {
        return NULL;
    }
    *standing = (struct standing){.flags = model->content.flags,
                                  .module_count = index.module_count,
                                  .name_count = index.by_name.count,
                                  .rebuilt = NO_INDEX};
    choose(&index, match, arena, standing);
    list_unmatched(&index, arena, standing);
    standing->lacks_binary = lacks_binary(match, standing);
    standing->is_of_build_script = index.module_count == 1 && !match->has_same_id &&
                                   standing->functions.absent > 0 && has_build_script(&index);
    for (size_t i = 0; index.module_count > 0 && i < standing->chosen.count; i++) {
        count_unprofiled(&index, &match->candidates.items[standing->chosen.items[i].candidate],
                         &standing->unprofiled);
    }
    standing->unprofiled.first = copy_of(arena, standing->unprofiled.first);
    if (match->options->limit_stale && !(standing->flags & FLAG_IR)) {
        measure_report(&index, match, arena, standing);
    }
    return match->context->budget->exhausted || arena->budget->exhausted ? NULL : standing;
}

bool weigh_model(struct context *context, const struct standing *standing,
                 const struct instr_model *model, struct weights *weights)
{
    *weights = (struct weights){
        .of_unmatched = arena_alloc(context->arena, standing->unmatched.count, sizeof(uint64_t))};
    size_t next = 0;
    for (size_t i = 0; i < model->content.functions.count && !context->budget->exhausted; i++) {
        const uint64_t weight = weight_of(&model->content.functions.items[i]);
        enum function_state state = FUNCTION_MATCHED;
        if (next < standing->unmatched_records.count &&
            standing->unmatched_records.items[next].record == i) {
            const size_t function = standing->unmatched_records.items[next++].function;
            add_saturating(&weights->of_unmatched[function], weight);
            state = standing->unmatched.items[function].state;
        }
        add_saturating(&weights->total, state == FUNCTION_OF_OTHER_STAGE ? 0 : weight);
    }
    return !context->budget->exhausted;
}
