#include "validators/match/overlap.h"

#include "codecs/instr/indexed/tally.h"

enum { WORK_PER_NAMESAKE = 8 };

static bool is_same_record(const struct instr_function *a, const struct instr_function *b)
{
    return a->hash == b->hash && a->counters.count == b->counters.count &&
           a->bitmap.size == b->bitmap.size;
}

/* Finds the record's function, or adds it after the first with its name. NO_INDEX when the budget
 * is exhausted. */
static size_t function_for(struct profile_index *index, const struct instr_function *record)
{
    const struct hashed_name *name = name_of(&index->model->content, record);
    const size_t count = index->functions.count;
    const size_t first = key_map_add(&index->by_name, name->hash, count);
    for (size_t i = first; i < count && spend_work(index->context, WORK_PER_NAMESAKE);
         i = index->functions.items[i].next) {
        if (is_same_record(index->functions.items[i].function, record)) {
            return i;
        }
    }
    const struct profiled entry = {.name = name, .function = record, .next = NO_INDEX};
    if (index->context->budget->exhausted ||
        !LIST_PUSH(index->context->arena, &index->functions, entry)) {
        return NO_INDEX;
    }
    struct profiled *all = index->functions.items;
    if (first < count) {
        all[count].next = all[first].next;
        all[first].next = count;
    }
    return count;
}

static bool is_stray(const struct match *match, const struct instr_content *content,
                     const struct raw_profile_layout *module)
{
    for (size_t i = 0; i < module->binary_ids.count; i++) {
        if (is_found_id(match, content->binary_ids.items[module->binary_ids.first + i])) {
            return false;
        }
    }
    return module->binary_ids.count > 0;
}

static void mark_strays(struct profile_index *index, const struct match *match)
{
    const struct instr_content *content = &index->model->content;
    for (size_t n = 0; match->unknown_id_count > 0 && n < index->module_count; n++) {
        const struct raw_profile_layout *module = &index->model->layout.raw.profiles.items[n];
        if (module->functions.count == 0 || !is_stray(match, content, module)) {
            continue;
        }
        index->stray_module_count++;
        for (size_t i = 0; i < module->functions.count; i++) {
            const uint64_t name =
                name_of(content, &content->functions.items[module->functions.first + i])->hash;
            const size_t first = key_map_find(&index->by_name, name);
            if (first < index->functions.count && !index->functions.items[first].is_stray) {
                index->functions.items[first].is_stray = true;
                index->stray_name_count++;
            }
        }
    }
}

bool index_profile(const struct match *match, const struct instr_model *model,
                   struct profile_index *index)
{
    struct context *context = match->context;
    const size_t count = model->content.functions.count;
    *index = (struct profile_index){.context = context,
                                    .model = model,
                                    .module_count = model->layout.raw.profiles.count,
                                    .function_of_record =
                                        arena_alloc(context->arena, count, sizeof(size_t)),
                                    .by_name = key_map_in(context->arena, context->hash_seed)};
    for (size_t i = 0; i < count && !context->budget->exhausted; i++) {
        index->function_of_record[i] = function_for(index, &model->content.functions.items[i]);
    }
    if (context->budget->exhausted) {
        return false;
    }
    mark_strays(index, match);
    return true;
}

/* A binary counts the slots of a timestamp among the counters, and a profile does not. */
static bool fits(const struct profile_index *index, const struct instr_function *function,
                 const struct counted_function *built)
{
    const uint64_t count = function->counters.count;
    if (function->hash != built->hash) {
        return false;
    }
    if (built->is_least) {
        return count >= built->counter_count && function->bitmap.size >= built->bitmap_size;
    }
    return function->bitmap.size == built->bitmap_size &&
           (count == built->counter_count ||
            count + raw_timestamp_slots(index->model->content.flags) == built->counter_count);
}

static void compare_function(struct profile_index *index, const struct counted_function *built,
                             struct overlap *overlap)
{
    const bool claims = overlap->is_claimed;
    const size_t first = key_map_find(&index->by_name, built->name_hash);
    struct profiled *all = index->functions.items;
    /* The linker may have dropped a function that only the mapping has. */
    overlap->total += !built->is_least || first != NO_INDEX;
    index->has_stage[(built->hash & CONTEXT_SENSITIVE_HASH_BIT) != 0] |= claims;
    if (first == NO_INDEX) {
        return;
    }
    bool is_matched = false;
    for (size_t i = first;
         i != NO_INDEX && (i == first || spend_work(index->context, WORK_PER_NAMESAKE));
         i = all[i].next) {
        if (fits(index, all[i].function, built)) {
            is_matched = true;
            all[i].is_matched |= claims;
        }
    }
    overlap->named++;
    overlap->newly_named += !all[first].is_named;
    overlap->stray_named += all[first].is_stray;
    overlap->matched += is_matched;
    all[first].is_named |= claims;
    all[first].name_is_matched |= claims && is_matched;
}

bool may_be_whole(struct profile_index *index, const struct match *match, size_t candidate,
                  size_t *place)
{
    const struct programs programs = programs_of(&match->candidates.items[candidate]);
    size_t function_count = 0;
    for (size_t n = 0; n < programs.count; n++) {
        function_count += programs.items[n].functions.count;
    }
    if (function_count < index->by_name.count) {
        return false;
    }
    for (size_t n = 0; n < programs.count; n++) {
        const size_t count = programs.items[n].functions.count;
        for (size_t step = 0; step < count; step++) {
            const size_t i = (*place + step) % count;
            struct overlap overlap = {0};
            compare_function(index, &programs.items[n].functions.items[i], &overlap);
            if (overlap.matched < overlap.total) {
                *place = i;
                return false;
            }
        }
    }
    return true;
}

static struct overlap compare_binary(struct profile_index *index, const struct match *match,
                                     struct overlap overlap)
{
    const struct programs programs = programs_of(&match->candidates.items[overlap.candidate]);
    for (size_t n = 0; n < programs.count; n++) {
        for (size_t i = 0; i < programs.items[n].functions.count; i++) {
            compare_function(index, &programs.items[n].functions.items[i], &overlap);
        }
    }
    return overlap;
}

struct overlap measure_binary(struct profile_index *index, const struct match *match,
                              size_t candidate)
{
    return compare_binary(index, match, (struct overlap){.candidate = candidate});
}

struct overlap claim_binary(struct profile_index *index, const struct match *match,
                            size_t candidate)
{
    return compare_binary(index, match,
                          (struct overlap){.candidate = candidate, .is_claimed = true});
}
