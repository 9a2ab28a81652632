/* Compares the build ids of a profile with those of the binaries. */
#include "codecs/report/escape.h"
#include "validators/match/match.h"

#include <stdio.h>

/* Leaves each id once in the provenance. */
static struct interner distinct_ids(struct context *context)
{
    struct provenance *provenance = &context->facts.provenance;
    struct interner ids = interner_in(context->arena, context->hash_seed);
    size_t kept = 0;
    for (size_t i = 0; i < provenance->build_ids.count; i++) {
        if (intern(&ids, provenance->build_ids.items[i].value) == kept) {
            provenance->build_ids.items[kept++] = provenance->build_ids.items[i];
        }
    }
    provenance->build_ids.count = kept;
    return ids;
}

/* The slices of a universal file have an id each. */
static void relate(struct candidate *candidate, const struct interner *ids, bool *is_found)
{
    for (size_t i = 0; i < candidate->binary->file->objects.count; i++) {
        const struct bytes id = candidate->binary->identities[i].build_id;
        const size_t index = id.size > 0 ? interner_find(ids, id.data, id.size) : NO_INDEX;
        if (index != NO_INDEX) {
            is_found[index] = true;
            candidate->relation = ID_SAME;
            candidate->build_id = id;
        } else if (id.size > 0 && candidate->build_id.size == 0) {
            candidate->relation = ids->strings.count > 0 ? ID_OTHER : ID_MISSING;
            candidate->build_id = id;
        }
    }
}

void match_begin(struct match *match)
{
    const struct interner ids = distinct_ids(match->context);
    bool *is_found = arena_alloc(match->context->arena, ids.strings.count, sizeof *is_found);
    for (size_t i = 0; is_found && i < match->candidates.count; i++) {
        relate(&match->candidates.items[i], &ids, is_found);
    }
    match->found_ids = interner_in(match->context->arena, match->context->hash_seed);
    for (size_t i = 0; is_found && i < ids.strings.count; i++) {
        if (is_found[i]) {
            match->has_same_id = true;
            (void)intern(&match->found_ids, ids.strings.items[i]);
        } else {
            match->unknown_id_count++;
        }
    }
}

bool is_found_id(const struct match *match, struct bytes id)
{
    return interner_find(&match->found_ids, id.data, id.size) != NO_INDEX;
}

struct unknown_ids list_unknown_ids(const struct match *match)
{
    enum { SHOWN = 2 };
    const struct provenance *provenance = &match->context->facts.provenance;
    struct unknown_ids ids = {0};
    for (size_t i = 0, shown = 0; i < provenance->build_ids.count && shown < SHOWN; i++) {
        const struct placed_bytes id = provenance->build_ids.items[i];
        if (!is_found_id(match, id.value)) {
            const size_t length = strlen(ids.text);
            const bool is_cut = ++shown == SHOWN && match->unknown_id_count > SHOWN;
            snprintf(ids.text + length, sizeof ids.text - length, "%s%s%s", shown > 1 ? ", " : "",
                     hex_text(id.value).text, is_cut ? " and more" : "");
            ids.place = shown == 1 ? id.place : ids.place;
        }
    }
    return ids;
}

void report_other_build_id(const struct match *match, const struct candidate *candidate)
{
    const struct unknown_ids ids = list_unknown_ids(match);
    if (candidate) {
        report(match->context, RULE_BINARY_BUILD_ID, ids.place,
               "%s has the build id %s, but the profile %shas %s", title_of(match, candidate).text,
               hex_text(candidate->build_id).text, candidate->relation == ID_SAME ? "also " : "",
               ids.text);
    } else {
        report(match->context, RULE_BINARY_BUILD_ID, ids.place,
               "the profile has the build id %s, which none of the %zu binaries has", ids.text,
               match->candidates.count);
    }
}

static void compare_mappings(struct match *match, const struct object_identity *program)
{
    struct context *context = match->context;
    if (program->code_segment_count != 1) {
        return;
    }
    for (size_t i = 0; i < context->facts.provenance.mappings.count; i++) {
        const struct mapping *mapping = &context->facts.provenance.mappings.items[i];
        if (bytes_equal(mapping->build_id, program->build_id) &&
            (mapping->address != program->code_address || mapping->size != program->code_size)) {
            match->comparison.matches = false;
            report(context, RULE_BINARY_SEGMENT, mapping->place,
                   "the dump has %" PRIu64 " bytes of code linked at 0x%" PRIx64
                   ", but the binary %" PRIu64 " at 0x%" PRIx64,
                   mapping->size, mapping->address, program->code_size, program->code_address);
        }
    }
}

void match_build_ids(struct match *match)
{
    const struct candidate *without_id = NULL;
    match->comparison.matches = match->has_same_id;
    for (size_t i = 0; i < match->candidates.count; i++) {
        struct candidate *candidate = &match->candidates.items[i];
        candidate->belongs |= candidate->relation == ID_SAME;
        without_id = candidate->relation == ID_MISSING ? candidate : without_id;
        if (candidate->relation == ID_SAME) {
            compare_mappings(match, &candidate->binary->identities[0]);
        }
    }
    if (!match->has_same_id && without_id) {
        report(match->context, RULE_BINARY_NO_BUILD_ID, 0, "%s has no build id to compare",
               without_id->build_id.size == 0 ? title_of(match, without_id).text : "the profile");
        return;
    }
    match->comparison.compared = PROFCHECK_COMPARED_BUILD_ID;
    if (!match->has_same_id) {
        report_other_build_id(match, match->candidates.count == 1 ? match->candidates.items : NULL);
    }
}
