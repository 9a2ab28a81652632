#include "lib/families/instr/salvage.h"

#include "codecs/instr/transform/salvage.h"

static bool is(const struct profcheck_finding *finding, enum rule rule)
{
    return finding->rule == &rule_catalogue[rule];
}

bool needs_salvage(const profcheck_result *result)
{
    bool is_short = false;
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (is(finding, RULE_TRUNCATED) || is(finding, RULE_ZERO_TAIL) ||
            is(finding, RULE_INSTR_VALUES_MISSING)) {
            is_short = true;
        } else if (finding->rule->verdict > PROFCHECK_INCOMPATIBLE) {
            return false;
        }
    }
    return is_short && result->format == &instr_raw_format;
}

static void report_salvage(struct context *context, const struct salvage *kept)
{
    if (kept->profile_lost) {
        report(context, RULE_CONVERT_SALVAGED, kept->end,
               "profile %ju is lost whole, with the file's last %ju bytes, as it ends before its "
               "names do",
               kept->profiles, context->file.size - kept->end);
    }
    if (kept->vtables_lost > 0) {
        report(context, RULE_CONVERT_SALVAGED, kept->end, "the last profile's %ju vtables are lost",
               kept->vtables_lost);
    }
    report(context, RULE_CONVERT_SALVAGED, kept->end,
           "%ju profiles are kept with all counters of their %ju functions; %ju of those have lost "
           "their value data, and their %ju value sites are empty",
           kept->profiles, kept->functions, kept->functions_without_values,
           kept->sites_without_values);
}

bool salvage_file(profcheck_result *result, struct origin *origin)
{
    struct context *context = &result->context;
    const struct bytes file = context->file;
    const struct profcheck_finding *cause = first_error(result);
    /* Any of the zeros may stand for data that never reached the disk. */
    context->file.size -=
        is(cause, RULE_ZERO_TAIL) ? reader_trailing_zeros(file_reader(context)) : 0;
    struct writer whole = writer_in(&result->output);
    const struct salvage kept = raw_salvage(context, &whole);
    context->file = file;
    if (kept.profiles == 0 || context->budget.exhausted) {
        report(context, RULE_CONVERT_OUTPUT, 0,
               "there is nothing to salvage: the first profile ends before its names do");
        return false;
    }

    profcheck_result trial;
    check_trial(result, writer_bytes(&whole), 0, &trial);
    const struct profcheck_finding *error = first_error(&trial);
    *origin = trial.origin;
    if (origin->format) {
        report_salvage(context, &kept);
        context->file = writer_bytes(&whole);
    } else {
        report(context, RULE_CONVERT_OUTPUT, 0, "what is whole of the file is damaged too (%s): %s",
               error->rule->id, error->message);
    }
    result_release(&trial);
    return origin->format != NULL;
}
