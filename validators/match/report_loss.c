#include "validators/match/report_loss.h"

#include "codecs/instr/indexed/tally.h"

void count_reported(struct report_loss *loss, const struct candidate *candidate)
{
    const struct programs programs = programs_of(candidate);
    for (size_t n = 0; n < programs.count; n++) {
        for (size_t i = 0; i < programs.items[n].reported.count; i++) {
            key_map_add(&loss->functions, programs.items[n].reported.items[i].key, 0);
        }
    }
}

/* A function without a data record, such as a placeholder for an unused inline function, has no
 * counts to lose. llvm-cov drops it if the profile has its name with other hashes, which is
 * harmless where another binary has that function. It tells hashes apart by the bit of the stage,
 * too. */
static bool is_lost(const struct profile_index *index, const struct reported_function *function,
                    bool is_complete)
{
    const struct profiled *all = index->functions.items;
    const size_t first = key_map_find(&index->by_name, function->name_hash);
    if (first == NO_INDEX) {
        return is_complete && function->has_record;
    }
    bool is_mismatched = false;
    for (size_t i = first; i != NO_INDEX && spend_work(index->context, 1); i = all[i].next) {
        const uint64_t difference = all[i].function->hash ^ function->hash;
        if (difference == 0 && (all[i].is_matched || !function->has_record)) {
            return false;
        }
        is_mismatched |= !(difference & CONTEXT_SENSITIVE_HASH_BIT);
    }
    return function->has_record || (is_mismatched && !all[first].name_is_matched);
}

struct bytes list_lost(const struct profile_index *index, const struct match *match,
                       size_t candidate, bool is_complete, struct arena *arena,
                       lost_function_list *lost)
{
    const struct programs programs = programs_of(&match->candidates.items[candidate]);
    struct bytes first = {0};
    for (size_t n = 0; n < programs.count; n++) {
        const struct instrumented *program = &programs.items[n];
        for (size_t i = 0; i < program->reported.count; i++) {
            const struct reported_function *function = &program->reported.items[i];
            if (is_lost(index, function, is_complete) &&
                LIST_PUSH(arena, lost, (struct lost_function){candidate, function->key}) &&
                first.size == 0) {
                first = instrumented_name(program, function->name_hash);
            }
        }
    }
    return first;
}
