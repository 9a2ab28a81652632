/* A correlated profile has only the counters and bitmap of its binary. LLVM takes any binary for
 * it, and writes wrong counts if that is not the one that ran. */
#include "validators/match/pairing.h"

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
    const struct bytes name = instrumented_name(pairing->records.program, built->name_hash);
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

/* Where the profile's bitmap is linked. If it was merged into another section, only the records
 * show that, and they must then account for all of it. Empty if they do not. */
static struct linked_range bitmap_range_of(const struct pairing *pairing)
{
    const struct instrumented *program = pairing->records.program;
    if (find_merged_records(program->object) == NO_INDEX) {
        return linked_range_of(program->object, ROLE_BITMAP);
    }
    uint64_t start = UINT64_MAX;
    uint64_t end = 0;
    for (size_t i = 0; i < program->functions.count; i++) {
        const struct counted_function *built = &program->functions.items[i];
        if (built->is_correlated && built->bitmap_size > 0) {
            start = built->bitmap_address < start ? built->bitmap_address : start;
            keep_larger(&end, built->bitmap_address + built->bitmap_size);
        }
    }
    return end - start == pairing->data.bitmap.size ? (struct linked_range){start, end - start}
                                                    : (struct linked_range){0};
}

/* An inline function has a record in each unit that uses it, all with one address. */
static bool attach_functions(struct context *context, const struct pairing *pairing,
                             struct instr_content *content)
{
    const struct instrumented *program = pairing->records.program;
    const struct linked_range counters = linked_range_of(program->object, ROLE_COUNTERS);
    const struct linked_range bitmap = bitmap_range_of(pairing);
    struct key_map by_address = key_map_in(context->arena, context->hash_seed);
    for (size_t i = 0; i < program->functions.count; i++) {
        const struct counted_function *built = &program->functions.items[i];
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
    const struct candidate *candidate = pairing->source.candidate;
    if (pairing->slots_in_source != pairing->data.slots.count) {
        report(match->context, RULE_BINARY_COUNTERS, 0,
               "the profile has %zu counters, but %s %" PRIu64, pairing->data.slots.count,
               title_of(match, candidate).text, pairing->slots_in_source);
        return false;
    }
    if (pairing->is_ambiguous) {
        report(match->context, RULE_BINARY_COUNTERS, 0,
               "several binaries have %zu counters, and no build id tells which one ran",
               pairing->data.slots.count);
        if (object_of(pairing->source)->container->kind == CONTAINER_MACH_O) {
            replace_hint(match->context, RULE_BINARY_COUNTERS,
                         "Give only the program that ran, and its .dSYM. Of a universal file, give "
                         "the slice that ran: lipo -thin.");
        }
        return false;
    }
    if (pairing->records.faulty) {
        report_unusable(match, candidate, pairing->records.faulty);
        return false;
    }
    return true;
}

/* Says why the binary gives no records. False if that is an error. */
static bool report_no_records(struct match *match, const struct pairing *pairing)
{
    static const struct debug_obstacle without_dsym = {
        "was given without its .dSYM, whose debug information tells whose the counters are",
        "Add --binary PROGRAM.dSYM. If there is none, make it with dsymutil PROGRAM, while the "
        "object files, compiled with -g, are still in place."};
    static const struct debug_obstacle without_program = {
        "is only a .dSYM, and the records that tell whose the counters are stayed in its program",
        "Give --binary the program itself."};
    const struct records *records = &pairing->records;
    const struct candidate *candidate = pairing->source.candidate;
    struct context *context = match->context;
    if (records->debug.obstacle || records->debug.fault) {
        report_unread(match, candidate, records->debug);
        return records->debug.obstacle != NULL;
    }
    const bool is_mach_o = object_of(pairing->source)->container->kind == CONTAINER_MACH_O;
    const bool is_dsym = identity_of(pairing->source)->is_dsym;
    if (is_mach_o && !is_dsym && records->need_debug_info && records->lacks_debug_info) {
        warn_of_obstacle(match, candidate, RULE_BINARY_NO_DEBUG_INFO, &without_dsym);
    } else if (is_dsym && !records->need_debug_info) {
        warn_of_obstacle(match, candidate, RULE_BINARY_NO_RECORDS, &without_program);
    } else if (pairing->is_flagged && records->lacks_debug_info) {
        report(context, RULE_BINARY_NO_DEBUG_INFO, 0,
               "%s has no debug information, which is needed to tell whose the counters are",
               title_of(match, candidate).text);
    } else {
        report(context, RULE_BINARY_NO_RECORDS, 0,
               "%s has the profile's counters, but no records to say whose they are",
               title_of(match, candidate).text);
        if (pairing->is_flagged) {
            replace_hint(context, RULE_BINARY_NO_RECORDS,
                         "Compile with -g: -gline-tables-only leaves out the variables that stand "
                         "for counters.");
        }
    }
    return !context->budget->exhausted;
}

/* Debug information describes the bitmaps only from LLVM 23. */
static void expect_bitmap_records(const struct match *match, const struct pairing *pairing)
{
    const struct instrumented *program = pairing->records.program;
    for (size_t i = 0; i < program->functions.count; i++) {
        if (program->functions.items[i].bitmap_size > 0) {
            return;
        }
    }
    if (pairing->data.bitmap.size > 0) {
        report(match->context, RULE_BINARY_NO_BITMAPS, 0,
               "the profile has %zu bytes of MC/DC bitmaps, but %s does not say whose they are",
               pairing->data.bitmap.size, title_of(match, pairing->source.candidate).text);
    }
}

/* Adds the functions that the binaries have records of, and clears `has_all` if some records are
 * not to be had. False after an error. */
static bool check_profiles(struct match *match, struct instr_model *model, bool *has_all)
{
    for (size_t i = 0; i < model->layout.raw.profiles.count; i++) {
        const struct raw_profile_layout *profile = &model->layout.raw.profiles.items[i];
        if (profile->detached == NO_INDEX) {
            continue;
        }
        const struct pairing pairing = pair_up(match, match->context, model, profile);
        *has_all &= pairing.records.program != NULL;
        /* It may be that of a library which was not given. */
        if (!pairing.source.candidate && match->has_same_id) {
            continue;
        }
        if (!pairing.source.candidate && match->context->facts.provenance.build_ids.count == 0) {
            report(match->context, RULE_BINARY_COUNTERS, 0,
                   "the profile has %zu counters, but no binary has any", pairing.data.slots.count);
            return false;
        }
        if (!pairing.source.candidate) {
            report_other_build_id(match,
                                  match->candidates.count == 1 ? match->candidates.items : NULL);
            return false;
        }
        if (!check_pairing(match, &pairing)) {
            return false;
        }
        mark_source(match, pairing.source);
        if (!(pairing.records.program ? attach_functions(match->context, &pairing, &model->content)
                                      : report_no_records(match, &pairing))) {
            return false;
        }
        if (pairing.records.program) {
            expect_bitmap_records(match, &pairing);
        }
    }
    return true;
}

void match_detached(struct match *match, struct instr_model *model)
{
    struct profcheck_comparison *comparison = &match->comparison;
    bool has_all = true;
    comparison->matches = check_profiles(match, model, &has_all);
    if (match->has_same_id || match->unknown_id_count > 0) {
        comparison->compared = PROFCHECK_COMPARED_BUILD_ID;
    }
    match->is_partial = !has_all && (match->unknown_id_count > 0 || !match->has_same_id);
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
        const struct pairing pairing = pair_up(match, context, model, profile);
        /* Only an exhausted budget keeps it from finding the program again. */
        if (!pairing.records.program || !attach_functions(context, &pairing, &model->content)) {
            return false;
        }
    }
    model->content.detached.count = 0;
    return true;
}
