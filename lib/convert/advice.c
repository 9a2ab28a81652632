#include "lib/convert/advice.h"

#include "lib/convert/convert.h"

#include <stdio.h>

/* Trying a larger file would cost more than a hint is worth. */
enum { LARGEST_TRIED = 32 << 20 };

enum outcome { FAILS, WORKS, WORKS_WITH_LOSS, NOT_TRIED };

static bool cites_loss(const struct findings *findings)
{
    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; (finding = finding_at(findings, i)) != NULL; i++) {
        if (cites_rule(finding, RULE_CONVERT_DROPPED)) {
            return true;
        }
    }
    return false;
}

static enum outcome try_conversion(const struct checked *checked, struct context *context,
                                   struct profcheck_target target)
{
    if (checked->input.size > LARGEST_TRIED) {
        return NOT_TRIED;
    }
    struct operation trial;
    begin_operation_on(checked, &trial);
    trial.context.findings.policy = (struct listing_policy){.max_listed = UINT64_MAX};
    struct writer output = writer_in(&trial.kept);
    target.lossy = true;
    enum outcome outcome =
        write_converted(checked, &trial.context, &target, &output, &(struct converted){0}) ? WORKS
                                                                                           : FAILS;
    if (!operation_end(&trial)) {
        outcome = NOT_TRIED;
    } else if (outcome == WORKS && cites_loss(&trial.context.findings)) {
        outcome = WORKS_WITH_LOSS;
    }
    if (trial.budget.system_refused) {
        budget_allocation_failed(context->budget);
    }
    operation_release(&trial);
    return outcome;
}

static void extend_hint(struct context *context, struct profcheck_finding *finding,
                        const char *sentence)
{
    const size_t size = strlen(finding->hint) + 1 + strlen(sentence) + 1;
    char *hint = arena_alloc(context->kept, size, 1);
    if (hint) {
        snprintf(hint, size, "%s %s", finding->hint, sentence);
        finding->hint = hint;
    }
}

static void offer_salvage(const struct checked *checked, struct context *context,
                          struct profcheck_finding *finding)
{
    static const char *const offers[] = {
        [WORKS] = "profcheck convert --salvage keeps the counters of this one.",
        [WORKS_WITH_LOSS] = "profcheck convert --salvage --lossy keeps the counters of this one.",
        [NOT_TRIED] = "profcheck convert --salvage keeps the counters, if the names are whole.",
    };
    const enum outcome outcome =
        try_conversion(checked, context, (struct profcheck_target){.salvage = true});
    if (outcome != FAILS) {
        extend_hint(context, finding, offers[outcome]);
    }
}

static void offer_conversion(const struct checked *checked, struct context *context,
                             struct profcheck_finding *finding, unsigned llvm)
{
    static const char *const endings[] = {
        [WORKS] = "",
        [WORKS_WITH_LOSS] = " --lossy, which drops what that release cannot read",
        [NOT_TRIED] = ", which says if it cannot",
    };
    if (checked->family->release_advice && check_of(checked)->compatibility.readers != 0 &&
        !cites_rule(finding, RULE_MERGE_VERSION)) {
        extend_hint(context, finding, checked->family->release_advice);
    }
    const enum outcome outcome =
        find_target(checked->family, bytes_of_string(checked->format->name))
            ? try_conversion(checked, context, (struct profcheck_target){.llvm = llvm})
            : FAILS;
    if (outcome != FAILS) {
        char offer[MESSAGE_SIZE];
        snprintf(offer, sizeof offer, "Or rewrite the file with profcheck convert --llvm %u%s.",
                 llvm, endings[outcome]);
        extend_hint(context, finding, offer);
    }
}

void improve_hints(const struct checked *checked, struct context *context, unsigned llvm)
{
    const struct findings *findings = &context->findings;
    for (size_t i = 0; i < findings->listed.count && !context->budget->exhausted; i++) {
        struct profcheck_finding *finding = &findings->listed.items[i]->finding;
        const bool wants_release = cites_rule(finding, RULE_LLVM_VERSION) ||
                                   cites_rule(finding, RULE_LLVM_FEATURE) ||
                                   cites_rule(finding, RULE_MERGE_VERSION);
        if (wants_release && check_of(checked)->compatibility.readers == 0) {
            finding->hint = "Make the file again without what the message names.";
        }
        if (wants_release && is_well_formed(checked)) {
            offer_conversion(checked, context, finding, llvm);
        } else if (finding == first_error(findings) && needs_salvage(checked)) {
            offer_salvage(checked, context, finding);
        }
    }
}
