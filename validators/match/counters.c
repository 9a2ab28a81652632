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

void mark_as_source(struct candidate *candidate)
{
    const struct programs programs = programs_of(candidate);
    candidate->belongs = true;
    for (size_t i = 0; i < programs.count; i++) {
        candidate->has_mapping |= programs.items[i].has_mapping;
    }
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

/* The first binary that has functions and may have written the profile, or NULL. */
static const struct candidate *find_possible_writer(const struct match *match)
{
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        if (candidate->relation == (match->has_same_id ? ID_SAME : ID_MISSING) &&
            has_functions(candidate)) {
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
    }
}

void match_without_functions(struct match *match, uint64_t flags, bool profile_has_any)
{
    if ((flags & FLAG_MEMPROF) && match->context->facts.provenance.build_ids.count == 0) {
        report(match->context, RULE_BINARY_NOT_COMPARED, 0,
               "an indexed MemProf profile holds no build id; hold its raw files against the "
               "binary instead");
    } else if (profile_has_any && !match->has_same_id && !any_may_count(match) &&
               count_with_relation(match, ID_MISSING) > 0) {
        report_not_instrumented(match);
    } else {
        match_build_ids(match);
    }
}

void match_counters(struct match *match, struct instr_model *model)
{
    struct context *context = match->context;
    if (model->content.detached.count > 0) {
        match_detached(match, model);
        return;
    }
    if (model->content.functions.count == 0) {
        warn_of_bare_counters(match, model);
        const struct candidate *writer = find_possible_writer(match);
        /* Once the cause is known, the lack of a build id is not worth a word. */
        if (!writer || !explain_no_functions(match, writer) || match->has_same_id) {
            match_without_functions(match, model->content.flags, false);
        }
        return;
    }
    const struct standing *standing = find_standing(match, model, context->arena);
    struct weights weights;
    if (standing && weigh_model(context, standing, model, &weights)) {
        report_standing(match, standing, &weights);
    }
}
