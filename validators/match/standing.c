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

struct bytes copy_name(struct arena *arena, struct bytes text)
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
            function.name.name = copy_name(arena, function.name.name);
            (void)LIST_PUSH(arena, &standing->unmatched, function);
        }
    }
    for (size_t i = 0; place && i < index->model->content.functions.count; i++) {
        const struct unmatched_record record = {i, place[index->function_of_record[i]]};
        (void)(record.function != NO_INDEX &&
               LIST_PUSH(arena, &standing->unmatched_records, record));
    }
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
    choose_binaries(&index, match, arena, standing);
    list_unmatched(&index, arena, standing);
    standing->lacks_binary = lacks_binary(match, standing);
    standing->is_of_build_script = index.module_count == 1 && !match->has_same_id &&
                                   standing->functions.absent > 0 && has_build_script(&index);
    measure_built_functions(&index, match, arena, standing);
    return match->context->budget->exhausted || arena->budget->exhausted ? NULL : standing;
}

uint64_t weight_of_record(const struct instr_function *record)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < record->counters.count; i++) {
        const uint64_t count = record->counters.items[i];
        add_saturating(&weight, count < SMALLEST_PSEUDO_COUNT ? count : 0);
    }
    return weight;
}

bool weigh_model(struct context *context, const struct standing *standing,
                 const struct instr_model *model, struct weights *weights)
{
    *weights = (struct weights){
        .of_unmatched = arena_alloc(context->arena, standing->unmatched.count, sizeof(uint64_t))};
    size_t next = 0;
    for (size_t i = 0; i < model->content.functions.count && !context->budget->exhausted; i++) {
        const uint64_t weight = weight_of_record(&model->content.functions.items[i]);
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
