#include "validators/match/counters.h"

#include "validators/match/blank.h"
#include "validators/match/standing.h"

struct programs programs_of(const struct candidate *candidate)
{
    const struct binary_part *part = instrumented_part(candidate);
    return part && part->index
               ? (struct programs){part->index, candidate->binary->file->objects.count}
               : (struct programs){0};
}

bool has_functions(const struct candidate *candidate)
{
    const struct programs programs = programs_of(candidate);
    for (size_t i = 0; i < programs.count; i++) {
        if (programs.items[i].functions.count > 0) {
            return true;
        }
    }
    return false;
}

bool is_mapped(const struct candidate *candidate)
{
    const struct programs programs = programs_of(candidate);
    for (size_t i = 0; i < programs.count; i++) {
        if (programs.items[i].has_mapping) {
            return true;
        }
    }
    return false;
}

void mark_as_source(struct candidate *candidate)
{
    candidate->belongs = true;
    candidate->has_mapping = is_mapped(candidate);
}

/* Whether any binary may have counters: stripping can hide the sections of some containers. */
static bool any_may_count(const struct match *match)
{
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        const struct object_file *file = candidate->binary->file;
        if (instrumented_part(candidate) || file->container->kind == CONTAINER_WASM ||
            (file->objects.count == 1 && file->objects.items[0].section_count == 0)) {
            return true;
        }
    }
    return false;
}

/* The first binary that may have written the profile, and has functions or has none. */
static struct candidate *find_possible_writer(const struct match *match, bool with_functions)
{
    for (size_t i = 0; i < match->candidates.count; i++) {
        struct candidate *candidate = &match->candidates.items[i];
        const struct binary_part *part = instrumented_part(candidate);
        if (candidate->relation == (match->has_same_id ? ID_SAME : ID_MISSING) && part &&
            !part->fault && has_functions(candidate) == with_functions) {
            return candidate;
        }
    }
    return NULL;
}

/* The first .dSYM of a program that has data records, or NULL. It lists their section, but does not
 * hold it. */
static const struct candidate *find_dsym_of_instrumented(const struct match *match)
{
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        if (candidate->binary->identities[0].is_dsym &&
            find_role(&candidate->binary->file->objects.items[0], ROLE_RECORDS) != NO_INDEX) {
            return candidate;
        }
    }
    return NULL;
}

static void report_not_instrumented(const struct match *match)
{
    const struct candidate *dsym = find_dsym_of_instrumented(match);
    if (dsym) {
        report(match->context, RULE_BINARY_UNRELATED, 0,
               "%s is only a .dSYM, which lacks the data records of its program",
               title_of(match, dsym).text);
        replace_hint(match->context, RULE_BINARY_UNRELATED, "Give --binary the program itself.");
    } else {
        report(match->context, RULE_BINARY_UNRELATED, 0, "%s not instrumented",
               match->candidates.count > 1 ? "the binaries are" : "the binary is");
        replace_hint(
            match->context, RULE_BINARY_UNRELATED,
            "Give --binary the build that was made to be profiled, with -fprofile-generate "
            "or -fprofile-instr-generate, and not the optimised one.");
    }
}

static bool lacks_ids_of_memprof(const struct match *match, uint64_t flags)
{
    const bool lacks =
        (flags & FLAG_MEMPROF) && !match->has_same_id && match->unknown_id_count == 0;
    if (lacks) {
        report(match->context, RULE_BINARY_NOT_COMPARED, 0,
               "an indexed MemProf profile holds no build id; hold its raw files against the "
               "binary instead");
    }
    return lacks;
}

void match_by_build_ids(struct match *match, uint64_t flags)
{
    if (lacks_ids_of_memprof(match, flags)) {
        return;
    }
    if (!match->has_same_id && !any_may_count(match)) {
        report_not_instrumented(match);
        return;
    }
    match_build_ids(match);
    match->is_partial = match->unknown_id_count > 0;
}

/* A program may have no instrumented function that the linker keeps, as a test program without
 * tests. Its shard adds nothing to a run, so among many it need not be from any of the binaries. */
static void match_without_functions(struct match *match, const struct instr_model *model)
{
    const bool has_counters = warn_of_bare_counters(match, model);
    struct candidate *blank = find_possible_writer(match, false);
    const struct candidate *writer = blank ? NULL : find_possible_writer(match, true);
    const bool is_shard = match->options->one_of_many && model->layout.raw.profiles.count > 0;
    match->part = model->content.flags & FLAG_MEMPROF ? COMPARED_NO_PART : COMPARED_COUNTERS;
    if (is_shard && !has_counters && !match->has_same_id &&
        (!writer || match->candidates.count > 1)) {
        match->comparison = (struct profcheck_comparison){.compared = PROFCHECK_COMPARED_CHECKSUMS,
                                                          .matches = true};
        return;
    }
    match->lacks_records = writer && explain_no_functions(match, writer);
    match->is_partial = has_counters || match->lacks_records;
    /* Once the cause is known, the lack of a build id is not worth a word. */
    if ((match->lacks_records && !match->has_same_id) ||
        lacks_ids_of_memprof(match, model->content.flags)) {
        return;
    }
    match_build_ids(match);
    if (blank && blank->belongs) {
        mark_as_source(blank);
    }
}

void match_counters(struct match *match, struct instr_model *model)
{
    struct context *context = match->context;
    if (model->content.detached.count > 0) {
        match->part = COMPARED_COUNTERS;
        match_detached(match, model);
    } else if (model->content.functions.count == 0) {
        match_without_functions(match, model);
    } else {
        const struct standing *standing = find_standing(match, model, context->arena);
        struct weights weights;
        if (standing && weigh_model(context, standing, model, &weights)) {
            report_standing(match, standing, &weights);
        }
    }
}
