#include "validators/match/blank.h"

#include "validators/match/counters.h"

enum continuous_mode continuous_mode_in(const struct binary *binary)
{
    const struct binary_part *part = instrumented_part(&(struct candidate){.binary = binary});
    const struct instrumented *programs = part ? part->index : NULL;
    return programs && binary->file->objects.count > 0 ? programs[0].continuous
                                                       : CONTINUOUS_UNKNOWN;
}

/* Withdraws the profile's findings if there is just one, of that rule, so that it can be reworded.
 */
static bool withdraw_if_only(struct context *context, enum rule rule)
{
    const struct profcheck_finding *first = finding_at(&context->findings, 0);
    const bool is_only = first && cites_rule(first, rule) && !finding_at(&context->findings, 1) &&
                         context->findings.omitted == 0;
    if (is_only) {
        findings_withdraw(&context->findings);
    }
    return is_only;
}

bool withdraw_idleness(struct context *context)
{
    return withdraw_if_only(context, RULE_INSTR_NO_FUNCTIONS) ||
           withdraw_if_only(context, RULE_INSTR_ALL_ZERO);
}

void explain_empty_file(const struct match *match)
{
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct candidate *candidate = &match->candidates.items[i];
        if (candidate->binary->continuous == CONTINUOUS_LEFT_OUT &&
            withdraw_if_only(match->context, RULE_EMPTY)) {
            report(match->context, RULE_EMPTY, 0,
                   "the file is empty, and %s was built without -fprofile-continuous, so %%c in "
                   "the file's name would leave it empty",
                   title_of(match, candidate).text);
            replace_hint(
                match->context, RULE_EMPTY,
                "If LLVM_PROFILE_FILE has %c, take that out, or compile with -fprofile-continuous "
                "(before clang 21: -mllvm -runtime-counter-relocation). Otherwise the program was "
                "killed or left through _exit or exec, or the disk was full: let it exit normally, or leave "
                "the file out.");
            return;
        }
    }
}

bool explain_no_functions(const struct match *match, const struct candidate *candidate)
{
    if (!withdraw_if_only(match->context, RULE_INSTR_NO_FUNCTIONS)) {
        return false;
    }
    report(match->context, RULE_INSTR_NO_FUNCTIONS, 0,
           "the profile has no functions, though %s has records of some: the profile runtime did "
           "not find its sections",
           title_of(match, candidate).text);
    replace_hint(
        match->context, RULE_INSTR_NO_FUNCTIONS,
        "Link a runtime that finds the bounds of the __llvm_prf sections on this target; minicov "
        "misses them on WebAssembly. In a linker script, keep each section under its own name, "
        "between its __start_ and __stop_ symbols. If this file was merged, check what went into "
        "it.");
    return true;
}

bool warn_of_bare_counters(const struct match *match, const struct instr_model *model)
{
    for (size_t i = 0; i < model->layout.raw.profiles.count; i++) {
        if (model->layout.raw.profiles.items[i].header[HEADER_NUM_COUNTERS] > 0) {
            report(match->context, RULE_INSTR_NO_RECORDS, 0,
                   "the profile has counters but no records, and its header is not that of a "
                   "correlated profile, so no binary can supply them");
            replace_hint(
                match->context, RULE_INSTR_NO_RECORDS,
                "A front-end build with debug-info correlation writes this if it has "
                "-fcoverage-mapping, or is from an old clang: use -profile-correlate=binary. "
                "Otherwise the linker dropped __llvm_prf_data: keep it in the linker script.");
            return true;
        }
    }
    return false;
}
