#include "lib/coverage/outlook.h"

#include "lib/coverage/operands.h"
#include "lib/families/coverage/owners.h"
#include "lib/families/instr/combined.h"
#include "validators/coverage/forecast.h"

static bool is_wanted(const struct checked *checked)
{
    const uint64_t expected = checked->settings.options.expect;
    bool has_mapping = false;
    for (size_t i = 0; !has_mapping && i < checked->match.candidates.count; i++) {
        has_mapping = has_coverage_mapping(checked->match.candidates.items[i].binary);
    }
    return has_mapping && (expected == 0 || (expected & PROFCHECK_EXPECT_COVERAGE));
}

static bool is_merged_for_coverage(const struct checked *profile)
{
    return is_well_formed(profile) && counts_regions(profile) && !is_raw_format(profile->format);
}

static bool has_run(const struct binary *binary, const struct instr_content *content)
{
    for (size_t i = 0; i < content->binary_ids.count; i++) {
        if (has_build_id(binary, content->binary_ids.items[i])) {
            return true;
        }
    }
    return false;
}

static struct outlook foresee(const struct checked *profile, const struct match *match,
                              struct context *context)
{
    budget_renew(context->budget);
    const struct combined_model *model = load_model(profile, context, context->arena);
    struct forecast_binary *binaries =
        arena_alloc(context->arena, match->candidates.count, sizeof *binaries);
    if (!model || !binaries) {
        return (struct outlook){0};
    }
    const struct profile_records records = records_of(context, &model->instr.content);
    struct forecast_question question = {
        .records = &records,
        .indexed_version =
            profile->format == &instr_indexed_format ? check_of(profile)->compatibility.version : 0,
        .binaries = binaries,
        .knows_of_stale = match->comparison.functions.stale > 0};
    for (size_t i = 0; i < match->candidates.count; i++) {
        const struct binary *binary = match->candidates.items[i].binary;
        if (has_coverage_mapping(binary)) {
            binaries[question.binary_count++] = (struct forecast_binary){
                objects_to_read(binary, &records), has_run(binary, &model->instr.content)};
        }
    }
    now_at_whole_file(context);
    const struct profcheck_llvm_cov counts = forecast_llvm_cov(context, &question);
    return (struct outlook){!context->budget->exhausted, counts};
}

struct outlook outlook_of_file(struct checked *file)
{
    const bool is_compared =
        file->was_matched && file->match.comparison.compared == PROFCHECK_COMPARED_CHECKSUMS;
    /* Of the files of a merge, only their sum goes to llvm-cov. */
    return is_compared && !file->settings.options.list_shapes && is_wanted(file) &&
                   is_merged_for_coverage(file)
               ? foresee(file, &file->match, &file->check.context)
               : (struct outlook){0};
}

struct outlook outlook_of_output(const struct checked *sum, struct context *context,
                                 struct bytes output)
{
    struct outlook outlook = {0};
    if (is_wanted(sum)) {
        struct checked file;
        check_trial(sum, output, 0, &file);
        if (file.check.budget.exhausted) {
            budget_exhaust_like(context->budget, &file.check.budget);
        } else if (is_merged_for_coverage(&file)) {
            outlook = foresee(&file, &sum->match, context);
        }
        checked_release(&file);
    }
    return outlook;
}
