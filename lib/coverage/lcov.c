#include "lib/coverage/lcov.h"

#include "lib/coverage/report.h"
#include "lib/families/coverage/shares.h"
#include "lib/families/instr/combined.h"

const struct format lcov_format = {.name = "lcov", .is_text = true};

uint64_t size_of_operands(const struct checked *sum)
{
    uint64_t size = sum->input.size;
    for (size_t i = 0; i < sum->match.candidates.count; i++) {
        const struct object_file *file = sum->match.candidates.items[i].binary->file;
        for (size_t n = 0; n < file->objects.count; n++) {
            add_saturating(&size, file->objects.items[n].size);
        }
    }
    return size;
}

static struct share load_share(struct context *context, const void *sum, const bool *is_owner)
{
    struct combined_model model = {0};
    struct context loading = context_fork_quietly(context, context->arena);
    (void)combined_sum_ops.load(sum, &loading, &model);
    return (struct share){records_of(context, &model.instr.content), is_owner};
}

static bool expect_operands(const struct checked *sum, struct context *context)
{
    bool has_mapping = false;
    for (size_t i = 0; i < sum->match.candidates.count; i++) {
        has_mapping |= has_coverage_mapping(sum->match.candidates.items[i].binary);
    }
    const char *lack = NULL;
    if (!sum->source || !sum->source->shows_output || sum->family != &instr_family) {
        lack = "the sum of a merge of instrumentation profiles";
    } else if (!has_mapping) {
        lack = "a binary with a coverage mapping";
    } else if (sum->match.candidates.count > 1 && shares_of_sum(sum->held)->sums.count == 0) {
        lack = "counts that were added up for each binary";
    }
    if (lack) {
        report(context, RULE_COVERAGE_NO_REPORT, 0, "a coverage report needs %s", lack);
    }
    return !lack;
}

bool write_coverage_report(const struct checked *sum, struct context *context,
                           const struct profcheck_lcov_options *options, struct writer *writer,
                           struct profcheck_coverage_totals *totals)
{
    static const bool lone_owner = true;
    if (!is_well_formed(sum) || !expect_operands(sum, context)) {
        return false;
    }
    /* A lone binary has all the counts. */
    const struct shared_sums *sums =
        sum->match.candidates.count > 1 ? shares_of_sum(sum->held) : NULL;
    const size_t count = sums ? sums->sums.count : 1;
    struct share *shares = arena_alloc(context->arena, count, sizeof *shares);
    for (size_t i = 0; shares && i < count; i++) {
        shares[i] = sums ? load_share(context, sums->sums.items[i],
                                      (const bool *)sums->owners.strings.items[i].data)
                         : load_share(context, sum->held, &lone_owner);
    }
    if (!shares || context->budget->exhausted) {
        return false;
    }
    const struct report_request request = {sum->match.candidates.items, sum->match.candidates.count,
                                           shares, count, options};
    struct coverage_hits hits = coverage_hits_in(context->arena, context->hash_seed);
    make_coverage_report(context, &request, &hits);
    write_lcov(&hits, writer);
    *totals = hits.totals;
    return !context->budget->exhausted;
}
