/* A correlated profile has only the counters and bitmap of its binary. LLVM takes any binary for
 * it, and writes wrong counts if that is not the one that ran. */
#include "validators/match/counters.h"
#include "validators/match/debug_info.h"

/* Where a section that the runtime copies is linked, without its end marks. */
struct linked_range {
    uint64_t address;
    uint64_t size;
};

static struct linked_range range_of(const struct object *object, enum section_role role)
{
    const size_t index = find_role(object, role);
    const uint64_t mark = has_end_marks(object) ? 1 : 0;
    if (index == NO_INDEX || object->is_relocatable || object->sections[index].size < 2 * mark) {
        return (struct linked_range){0};
    }
    return (struct linked_range){object->sections[index].address + mark,
                                 object->sections[index].size - 2 * mark};
}

/* One of the profiles in the file, and the binary that it is from. */
struct pairing {
    const struct raw_profile_layout *profile;
    struct detached_data data;
    uint64_t slot_size;
    bool is_in_debug_info;       /* where its records are */
    struct candidate *candidate; /* NULL if all have other ids */
    const struct binary_part *part;
    const struct object *object;
    const struct instrumented *program; /* NULL if the part is missing or has a fault */
    size_t object_index;
    int likeness;
    bool is_ambiguous;
};

static uint64_t slots_in(const struct pairing *pairing)
{
    const uint64_t size = range_of(pairing->object, ROLE_COUNTERS).size;
    return size / pairing->slot_size + (size % pairing->slot_size != 0);
}

static bool has_records(const struct instrumented *program)
{
    for (size_t i = 0; program && i < program->functions.count; i++) {
        if (program->functions.items[i].is_correlated) {
            return true;
        }
    }
    return false;
}

static enum id_relation relation_to(const struct instr_content *content,
                                    const struct raw_profile_layout *profile, struct bytes id)
{
    for (size_t i = 0; i < profile->binary_ids.count; i++) {
        if (bytes_equal(content->binary_ids.items[profile->binary_ids.first + i], id)) {
            return ID_SAME;
        }
    }
    return id.size > 0 && profile->binary_ids.count > 0 ? ID_OTHER : ID_MISSING;
}

static bool have_same_functions(const struct instrumented *a, const struct instrumented *b)
{
    bool same = a && b && a->functions.count == b->functions.count;
    for (size_t i = 0; same && i < a->functions.count; i++) {
        same = a->functions.items[i].name_hash == b->functions.items[i].name_hash &&
               a->functions.items[i].hash == b->functions.items[i].hash;
    }
    return same;
}

static bool may_have_records(const struct pairing *pairing)
{
    return pairing->is_in_debug_info
               ? !pairing->candidate->binary->identities[pairing->object_index].lacks_debug_info
               : has_records(pairing->program);
}

/* The id counts most, then the number of counters, then that there are records. */
static void consider(struct pairing *best, struct pairing other, enum id_relation relation)
{
    other.likeness = 1 + 4 * (relation == ID_SAME) +
                     2 * (slots_in(&other) == other.data.slots.count) + may_have_records(&other);
    if (other.likeness > best->likeness) {
        *best = other;
    } else if (other.likeness == best->likeness && relation != ID_SAME) {
        best->is_ambiguous |=
            other.is_in_debug_info
                ? may_have_records(&other) && best->candidate->binary != other.candidate->binary
                : !have_same_functions(best->program, other.program);
    }
}

static struct pairing pair_up(const struct match *match, struct context *context,
                              const struct instr_model *model,
                              const struct raw_profile_layout *profile)
{
    const struct pairing none = {.profile = profile,
                                 .data = model->content.detached.items[profile->detached],
                                 .slot_size = model->content.flags & FLAG_BYTE_COVERAGE ? 1 : 8,
                                 .is_in_debug_info = model->layout.from_debug_info};
    struct pairing best = none;
    for (size_t n = 0; n < match->candidates.count; n++) {
        struct pairing other = none;
        other.candidate = &match->candidates.items[n];
        other.part = instrumented_part(other.candidate);
        const struct binary *binary = other.candidate->binary;
        const struct instrumented *programs = other.part ? other.part->index : NULL;
        for (size_t i = 0; i < binary->file->objects.count && spend_work(context, 1); i++) {
            const enum id_relation relation =
                relation_to(&model->content, profile, binary->identities[i].build_id);
            other.object_index = i;
            other.object = &binary->file->objects.items[i];
            other.program = programs ? &programs[i] : NULL;
            if (relation != ID_OTHER) {
                consider(&best, other, relation);
            }
        }
    }
    return best;
}

/* Makes the pairing's program that of the debug information, or NULL. */
static struct debug_answer take_debug_records(struct context *context, struct pairing *pairing)
{
    struct debug_answer answer =
        read_debug_info(context, pairing->candidate, pairing->object_index, DEBUG_FOR_COUNTERS);
    if (answer.index && answer.index->split_units > 0) {
        answer = (struct debug_answer){.obstacle = &split_debug_info};
    }
    pairing->program = answer.index ? &((const struct counter_index *)answer.index)->program : NULL;
    return answer;
}

/* In PE the counters start after a mark of one byte, so a counter may lie across two slots. */
static uint64_t counter_at(const struct pairing *pairing, uint64_t offset)
{
    const uint64_t *slots = &pairing->data.slots.items[offset / pairing->slot_size];
    const uint64_t shift = 8 * (offset % pairing->slot_size);
    if (pairing->slot_size == 1) {
        return slots[0] == 0;
    }
    return shift == 0 ? slots[0] : slots[0] >> shift | slots[1] << (64 - shift);
}

static bool attach_function(struct context *context, const struct pairing *pairing,
                            const struct counted_function *built, struct linked_range counters,
                            struct linked_range bitmap, struct instr_content *content)
{
    const uint64_t start = built->counters_address - counters.address;
    const uint64_t size = pairing->data.slots.count * pairing->slot_size;
    const uint64_t skipped = raw_timestamp_slots(content->flags);
    const struct reader bits = reader_slice(
        reader_over(pairing->data.bitmap, 0),
        built->bitmap_size > 0 ? built->bitmap_address - bitmap.address : 0, built->bitmap_size, 1);
    const struct bytes name = instrumented_name(pairing->program, built->name_hash);
    if (start > size || built->counter_count * pairing->slot_size > size - start ||
        built->counter_count <= skipped || bits.failed) {
        now_in_function(context, name);
        report(context, RULE_BINARY_COUNTERS, 0,
               "the binary's record lies outside the profile's counters or bitmap");
        now_at_whole_file(context);
        return false;
    }
    struct instr_function function = {.name = symbols_add(context, &content->names, name),
                                      .hash = built->hash,
                                      .counters.count = (size_t)(built->counter_count - skipped),
                                      .bitmap = reader_bytes(bits)};
    function.counters.items = arena_alloc(content->arena, function.counters.count, 8);
    for (size_t i = 0; function.counters.items && i < function.counters.count; i++) {
        function.counters.items[i] =
            counter_at(pairing, start + (skipped + i) * pairing->slot_size);
    }
    return !context->budget->exhausted && LIST_PUSH(content->arena, &content->functions, function);
}

/* An inline function has a record in each unit that uses it, all with one address. */
static bool attach_functions(struct context *context, const struct pairing *pairing,
                             struct instr_content *content)
{
    const struct linked_range counters = range_of(pairing->object, ROLE_COUNTERS);
    const struct linked_range bitmap = range_of(pairing->object, ROLE_BITMAP);
    struct key_map by_address = key_map_in(context->arena, context->hash_seed);
    for (size_t i = 0; i < pairing->program->functions.count; i++) {
        const struct counted_function *built = &pairing->program->functions.items[i];
        if (built->is_correlated && key_map_add(&by_address, built->counters_address, i) == i &&
            !attach_function(context, pairing, built, counters, bitmap, content)) {
            return false;
        }
    }
    return !context->budget->exhausted;
}

/* False, with a finding, unless the counters are those of the binary. */
static bool check_pairing(const struct match *match, const struct pairing *pairing)
{
    if (slots_in(pairing) != pairing->data.slots.count) {
        report(match->context, RULE_BINARY_COUNTERS, 0,
               "the profile has %zu counters, but %s %" PRIu64, pairing->data.slots.count,
               title_of(match, pairing->candidate).text, slots_in(pairing));
        return false;
    }
    if (pairing->is_ambiguous) {
        report(match->context, RULE_BINARY_COUNTERS, 0,
               "several binaries have %zu counters, and no build id tells which one ran",
               pairing->data.slots.count);
        return false;
    }
    if (pairing->part && pairing->part->fault) {
        report_unusable(match, pairing->candidate, pairing->part);
        return false;
    }
    return true;
}

/* False after an error. */
static bool check_debug_info(struct match *match, struct pairing *pairing)
{
    const bool is_stripped = !may_have_records(pairing);
    const struct debug_answer answer =
        is_stripped ? (struct debug_answer){0} : take_debug_records(match->context, pairing);
    if (is_stripped || (answer.index && answer.index->units == 0)) {
        pairing->program = NULL;
        report(match->context, RULE_BINARY_NO_DEBUG_INFO, 0,
               "%s has no debug information, which is needed to tell whose the counters are",
               title_of(match, pairing->candidate).text);
        return true;
    }
    report_unread(match, pairing->candidate, answer);
    return answer.index || answer.obstacle;
}

/* Adds the functions that the binary has records of. False after an error. */
static bool check_records(struct match *match, struct pairing *pairing,
                          struct instr_content *content)
{
    if (pairing->is_in_debug_info && !check_debug_info(match, pairing)) {
        return false;
    }
    if (pairing->program && has_records(pairing->program)) {
        return attach_functions(match->context, pairing, content);
    }
    if (!pairing->is_in_debug_info || pairing->program) {
        report(match->context, RULE_BINARY_NO_RECORDS, 0,
               "%s has the profile's counters, but no records to say whose they are",
               title_of(match, pairing->candidate).text);
    }
    if (pairing->is_in_debug_info && pairing->program) {
        replace_hint(
            match->context, RULE_BINARY_NO_RECORDS,
            "Compile with -g: -gline-tables-only leaves out the variables that stand for counters.");
    }
    return true;
}

/* Clears `has_all` if some records are not to be had. False after an error. */
static bool check_profiles(struct match *match, struct instr_model *model, bool *has_all)
{
    for (size_t i = 0; i < model->layout.raw.profiles.count; i++) {
        const struct raw_profile_layout *profile = &model->layout.raw.profiles.items[i];
        if (profile->detached == NO_INDEX) {
            continue;
        }
        struct pairing pairing = pair_up(match, match->context, model, profile);
        /* It may be that of a library which was not given. */
        if (!pairing.candidate && match->has_same_id) {
            *has_all = false;
            continue;
        }
        if (!pairing.candidate) {
            report_other_build_id(match,
                                  match->candidates.count == 1 ? match->candidates.items : NULL);
            return false;
        }
        if (!check_pairing(match, &pairing)) {
            return false;
        }
        pairing.candidate->belongs = true;
        pairing.candidate->has_mapping |= pairing.program && pairing.program->has_mapping;
        if (!check_records(match, &pairing, &model->content)) {
            return false;
        }
        *has_all &= has_records(pairing.program);
    }
    return true;
}

void match_detached(struct match *match, struct instr_model *model)
{
    struct profcheck_comparison *comparison = &match->comparison;
    bool has_all = true;
    comparison->matches = check_profiles(match, model, &has_all);
    if (match->has_same_id || match->has_id_elsewhere) {
        comparison->compared = PROFCHECK_COMPARED_BUILD_ID;
    }
    if (!comparison->matches || !has_all) {
        return;
    }
    comparison->compared = PROFCHECK_COMPARED_CHECKSUMS;
    comparison->functions.total = model->content.functions.count;
    for (size_t i = 0; i < model->content.functions.count; i++) {
        const struct numbers counters = model->content.functions.items[i].counters;
        for (size_t n = 0; n < counters.count; n++) {
            add_saturating(&comparison->samples.total, counters.items[n]);
        }
    }
}

bool attach_records(const struct match *match, struct context *context, struct instr_model *model)
{
    if (match->obstacle) {
        report_obstacle(match, context, RULE_BINARY_NOT_ATTACHED);
        return false;
    }
    if (match->comparison.compared != PROFCHECK_COMPARED_CHECKSUMS) {
        report(context, RULE_BINARY_NOT_ATTACHED, 0,
               "the binaries do not have the records for all of the profile's counters");
        return false;
    }
    for (size_t i = 0; i < model->layout.raw.profiles.count; i++) {
        const struct raw_profile_layout *profile = &model->layout.raw.profiles.items[i];
        if (profile->detached == NO_INDEX) {
            continue;
        }
        struct pairing pairing = pair_up(match, context, model, profile);
        if (pairing.candidate && pairing.is_in_debug_info) {
            take_debug_records(context, &pairing);
        }
        /* Only an exhausted budget keeps it from finding the program again. */
        if (!pairing.program || !attach_functions(context, &pairing, &model->content)) {
            return false;
        }
    }
    model->content.detached.count = 0;
    return true;
}
