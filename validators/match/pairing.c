#include "validators/match/pairing.h"

#include "codecs/base/interner.h"

struct linked_range linked_range_of(const struct object *object, enum section_role role)
{
    const size_t index = find_role(object, role);
    const uint64_t mark = has_end_marks(object) ? 1 : 0;
    if (index == NO_INDEX || object->is_relocatable || object->sections[index].size < 2 * mark) {
        return (struct linked_range){0};
    }
    return (struct linked_range){object->sections[index].address + mark,
                                 object->sections[index].size - 2 * mark};
}

struct search {
    const struct match *match;
    struct context *context;
    const struct instr_content *content;
    const struct raw_profile_layout *profile;
    const struct pairing *pairing;
};

/* Steps through every object of every binary, from a source of all zeros. False after the last. */
static bool next_source(const struct match *match, struct context *context, struct source *source)
{
    size_t number = source->candidate ? (size_t)(source->candidate - match->candidates.items) : 0;
    size_t index = source->candidate ? source->index + 1 : 0;
    for (; number < match->candidates.count; number++, index = 0) {
        struct candidate *candidate = &match->candidates.items[number];
        if (index < candidate->binary->file->objects.count) {
            *source = (struct source){candidate, index};
            return spend_work(context, 1 + (uint64_t)object_of(*source)->section_count);
        }
    }
    return false;
}

static bool have_one_id(struct source a, struct source b)
{
    return identity_of(a)->build_id.size > 0 &&
           bytes_equal(identity_of(a)->build_id, identity_of(b)->build_id);
}

static enum id_relation relation_to(const struct search *search, struct source source)
{
    const struct bytes id = identity_of(source)->build_id;
    const struct raw_profile_layout *profile = search->profile;
    for (size_t i = 0; i < profile->binary_ids.count; i++) {
        if (bytes_equal(search->content->binary_ids.items[profile->binary_ids.first + i], id)) {
            return ID_SAME;
        }
    }
    return id.size > 0 && profile->binary_ids.count > 0 ? ID_OTHER : ID_MISSING;
}

static uint64_t slots_in(const struct pairing *pairing, struct source source)
{
    const uint64_t size = linked_range_of(object_of(source), ROLE_COUNTERS).size;
    return size / pairing->slot_size + (size % pairing->slot_size != 0);
}

/* NULL if its part is missing or has a fault. */
static const struct instrumented *program_of(struct source source)
{
    const struct binary_part *part = instrumented_part(source.candidate);
    const struct instrumented *programs = part ? part->index : NULL;
    return programs ? &programs[source.index] : NULL;
}

static bool has_records(const struct instrumented *program, bool are_correlated)
{
    for (size_t i = 0; program && i < program->functions.count; i++) {
        const struct counted_function *function = &program->functions.items[i];
        if (!function->is_least && function->is_correlated == are_correlated) {
            return true;
        }
    }
    return false;
}

/* Whether the object's own profiles have their records, so that it wrote no correlated one. */
static bool writes_records(struct source source)
{
    return identity_of(source)->is_dsym ? linked_range_of(object_of(source), ROLE_RECORDS).size > 0
                                        : has_records(program_of(source), false);
}

/* A front-end build sets no flag, so there the lack of a section of records tells. */
static bool needs_debug_info(const struct pairing *pairing, struct source source)
{
    return pairing->is_flagged || find_role(object_of(source), ROLE_CORRELATED_RECORDS) == NO_INDEX;
}

/* As far as can be told without reading debug information. */
static bool may_have_records(const struct pairing *pairing, struct source source)
{
    return needs_debug_info(pairing, source)
               ? !identity_of(source)->lacks_debug_info && !writes_records(source)
               : has_records(program_of(source), true);
}

static struct records records_of(const struct search *search, struct source source)
{
    struct records records = {.need_debug_info = needs_debug_info(search->pairing, source),
                              .lacks_debug_info = identity_of(source)->lacks_debug_info};
    const struct instrumented *program = NULL;
    if (!records.need_debug_info) {
        const struct binary_part *part = instrumented_part(source.candidate);
        records.faulty = part && part->fault ? part : NULL;
        program = program_of(source);
    } else if (!records.lacks_debug_info) {
        records.debug =
            read_debug_info(search->context, source.candidate, source.index, DEBUG_FOR_COUNTERS);
    }
    const struct debug_survey *survey = records.debug.index;
    if (survey && survey->split_units > 0) {
        records.debug = (struct debug_answer){.obstacle = &split_debug_info};
    } else if (survey) {
        records.lacks_debug_info = survey->units == 0;
        program = &((const struct counter_index *)survey)->program;
    }
    records.program = has_records(program, true) ? program : NULL;
    return records;
}

/* The id counts most, then the number of counters, then that there are records. 0 for an object
 * with another id. */
static int likeness_of(const struct search *search, struct source source)
{
    const struct pairing *pairing = search->pairing;
    const enum id_relation relation = relation_to(search, source);
    if (relation == ID_OTHER) {
        return 0;
    }
    return 1 + 4 * (relation == ID_SAME) +
           2 * (slots_in(pairing, source) == pairing->data.slots.count) +
           may_have_records(pairing, source);
}

/* Whether two objects would give each counter to the same function. */
static bool have_same_records(const struct instrumented *a, const struct instrumented *b)
{
    const uint64_t distance = linked_range_of(a->object, ROLE_COUNTERS).address -
                              linked_range_of(b->object, ROLE_COUNTERS).address;
    bool same = a->functions.count == b->functions.count;
    for (size_t i = 0; same && i < a->functions.count; i++) {
        const struct counted_function *one = &a->functions.items[i];
        const struct counted_function *other = &b->functions.items[i];
        same = one->name_hash == other->name_hash && one->hash == other->hash &&
               (!one->is_correlated || one->counters_address - other->counters_address == distance);
    }
    return same;
}

/* The build ids of the objects that may have records. */
static struct interner list_ids_with_records(const struct search *search)
{
    struct interner ids = interner_in(search->context->arena, search->context->hash_seed);
    for (struct source source = {0}; next_source(search->match, search->context, &source);) {
        if (may_have_records(search->pairing, source)) {
            (void)intern(&ids, identity_of(source)->build_id);
        }
    }
    return ids;
}

/* Whether `other` may as well have written the profile, and is another program than the chosen one.
 * Without its records only the ids can show that, since it may be a stripped copy. */
static bool is_rival(const struct search *search, const struct interner *ids_with_records,
                     struct source other)
{
    const struct pairing *pairing = search->pairing;
    if (relation_to(search, other) == ID_OTHER || have_one_id(pairing->source, other) ||
        slots_in(pairing, other) != pairing->slots_in_source || writes_records(other)) {
        return false;
    }
    if (!may_have_records(pairing, other)) {
        const struct bytes id = identity_of(other)->build_id;
        return identity_of(pairing->source)->build_id.size > 0 && id.size > 0 &&
               interner_find(ids_with_records, id.data, id.size) == NO_INDEX;
    }
    const struct instrumented *own = pairing->records.program;
    const struct instrumented *program = records_of(search, other).program;
    return own && program ? !have_same_records(own, program)
                          : other.candidate != pairing->source.candidate;
}

struct pairing pair_up(const struct match *match, struct context *context,
                       const struct instr_model *model, const struct raw_profile_layout *profile)
{
    struct pairing pairing = {.data = model->content.detached.items[profile->detached],
                              .slot_size = model->content.flags & FLAG_BYTE_COVERAGE ? 1 : 8,
                              .is_flagged = model->layout.from_debug_info};
    const struct search search = {match, context, &model->content, profile, &pairing};
    int best = 0;
    for (struct source source = {0}; next_source(match, context, &source);) {
        const int likeness = likeness_of(&search, source);
        if (likeness > best) {
            best = likeness;
            pairing.source = source;
        }
    }
    if (!pairing.source.candidate) {
        return pairing;
    }
    pairing.slots_in_source = slots_in(&pairing, pairing.source);
    if (pairing.slots_in_source != pairing.data.slots.count) {
        return pairing;
    }
    pairing.records = records_of(&search, pairing.source);
    if (may_have_records(&pairing, pairing.source) &&
        relation_to(&search, pairing.source) != ID_SAME) {
        const struct interner ids = list_ids_with_records(&search);
        for (struct source other = {0};
             !pairing.is_ambiguous && next_source(match, context, &other);) {
            pairing.is_ambiguous = is_rival(&search, &ids, other);
        }
    }
    return pairing;
}

void mark_source(const struct match *match, struct source source)
{
    mark_as_source(source.candidate);
    for (struct source other = {0}; next_source(match, match->context, &other);) {
        if (have_one_id(source, other)) {
            mark_as_source(other.candidate);
        }
    }
}
