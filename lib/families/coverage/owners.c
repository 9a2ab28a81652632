#include "lib/families/coverage/owners.h"

#include "codecs/coverage/hits/records.h"
#include "lib/families/instr/combined.h"
#include "validators/match/counters.h"

/* One profile of a raw file. */
struct module {
    binary_id_list ids;
    struct key_map functions;
};

bool has_build_id(const struct binary *binary, struct bytes id)
{
    for (size_t i = 0; id.size > 0 && i < binary->file->objects.count; i++) {
        if (bytes_equal(binary->identities[i].build_id, id)) {
            return true;
        }
    }
    return false;
}

/* The candidates that the match has chosen. NULL when memory ran out. */
static bool *list_sources(struct context *context, const struct match *match, size_t *count)
{
    bool *is_source = arena_alloc(context->arena, match->candidates.count, sizeof *is_source);
    *count = 0;
    for (size_t i = 0; is_source && i < match->candidates.count; i++) {
        is_source[i] = match->candidates.items[i].belongs;
        *count += is_source[i];
    }
    return is_source;
}

static bool has_id_of(const struct candidate *candidate, const struct module *module)
{
    for (size_t i = 0; i < module->ids.count; i++) {
        if (has_build_id(candidate->binary, module->ids.items[i])) {
            return true;
        }
    }
    return false;
}

/* From 0 to 1: how many of the functions that either has are in both. A module that has most of its
 * functions elsewhere, or that has another id than a binary whose own module is there, gets 0. */
static double likeness(const struct candidate *candidate, const struct module *module)
{
    if (module->ids.count > 0 && candidate->relation == ID_SAME) {
        return 0;
    }
    const struct programs programs = programs_of(candidate);
    uint64_t in_both = 0;
    uint64_t in_binary_alone = 0;
    for (size_t n = 0; n < programs.count; n++) {
        for (size_t i = 0; i < programs.items[n].functions.count; i++) {
            const struct counted_function *function = &programs.items[n].functions.items[i];
            const uint64_t key =
                key_of_pair(function->name_hash, function->hash, module->functions.seed);
            const bool is_found = key_map_find(&module->functions, key) != NO_INDEX;
            in_both += is_found;
            in_binary_alone += !is_found && !function->is_least;
        }
    }
    return 2 * in_both >= module->functions.count && in_both > 0
               ? (double)in_both / (double)(module->functions.count + in_binary_alone)
               : 0;
}

/* Leaves as owners the binaries that have the module's id. False, with no change, if none has. */
static bool narrow_by_id(const struct match *match, const struct module *module, bool *is_owner)
{
    const struct candidate *candidates = match->candidates.items;
    bool is_identified = false;
    for (size_t i = 0; i < match->candidates.count; i++) {
        is_identified |= is_owner[i] && has_id_of(&candidates[i], module);
    }
    for (size_t i = 0; is_identified && i < match->candidates.count; i++) {
        is_owner[i] &= has_id_of(&candidates[i], module);
    }
    return is_identified;
}

/* Leaves those that are most like the module. If none is, it is from a library that was not given,
 * unless it is all that the match had to go by. */
static void narrow_by_functions(struct context *context, const struct match *match,
                                const struct module *module, bool is_alone, bool *is_owner)
{
    double *scores = arena_alloc(context->arena, match->candidates.count, sizeof *scores);
    double best = 0;
    for (size_t i = 0; scores && i < match->candidates.count; i++) {
        scores[i] = is_owner[i] ? likeness(&match->candidates.items[i], module) : 0;
        best = scores[i] > best ? scores[i] : best;
    }
    for (size_t i = 0; scores && (best > 0 || !is_alone) && i < match->candidates.count; i++) {
        is_owner[i] = scores[i] > 0 && scores[i] >= best;
    }
}

static void index_functions(const struct raw_profile *profile, struct key_map *functions)
{
    for (uint64_t i = 0; i < profile->header[HEADER_NUM_DATA]; i++) {
        key_map_add(functions,
                    key_of_pair(raw_field_of_record(profile, i, RECORD_NAME_REF),
                                raw_field_of_record(profile, i, RECORD_FUNC_HASH), functions->seed),
                    0);
    }
}

/* Goes to the end of the profile. */
static struct owned_part take_module(struct context *context, const struct match *match,
                                     struct raw_profile *profile)
{
    for (struct raw_record record; raw_next_record(context, profile, &record);) {
    }
    const uint64_t size = profile->file->rest.offset - profile->offset;
    size_t source_count = 0;
    const struct owned_part part = {
        reader_bytes(reader_slice(file_reader(context), profile->offset, size, 1)),
        list_sources(context, match, &source_count)};
    const bool is_alone = size == context->input->size;
    const bool has_name_hashes = profile->file->geometry.record[RECORD_NAME_REF].mask != 0;
    if (!part.is_owner || (is_alone && source_count <= 1) || !has_name_hashes) {
        return part;
    }
    struct module module = {.functions = key_map_in(context->arena, context->hash_seed)};
    take_binary_ids(context, context->arena, profile->sections[RAW_BINARY_IDS],
                    raw_id_padding(&profile->file->geometry), &module.ids);
    if (!narrow_by_id(match, &module, part.is_owner)) {
        index_functions(profile, &module.functions);
        narrow_by_functions(context, match, &module, is_alone, part.is_owner);
    }
    return part;
}

owned_parts find_owners(struct context *context, const struct format *format,
                        const struct match *match)
{
    owned_parts parts = {0};
    if (!is_raw_format(format)) {
        const struct owned_part whole = {context->input->bytes,
                                         list_sources(context, match, &(size_t){0})};
        (void)(whole.is_owner && LIST_PUSH(context->arena, &parts, whole));
        return parts;
    }
    struct raw_file raw;
    struct raw_profile profile;
    const bool is_open = raw_open(context, &raw);
    while (is_open && raw_next_profile(context, &raw, &profile) &&
           raw_find_sections(context, &profile)) {
        const struct owned_part part = take_module(context, match, &profile);
        (void)(part.is_owner && LIST_PUSH(context->arena, &parts, part));
    }
    return parts;
}
