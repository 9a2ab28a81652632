#include "validators/match/debug_info.h"

const struct debug_obstacle split_debug_info = {
    "has split DWARF, whose functions are in .dwo or .dwp files that profcheck does not read",
    "Build the profiled program without -gsplit-dwarf. Or use llvm-profdata merge, with those files "
    "in place: without them it drops the functions, and reports success."};

static const struct debug_obstacle supplemented = {
    "keeps a part of its DWARF in another file, which neither profcheck nor LLVM reads",
    "Give the binary as it was before dwz."};

static const struct debug_obstacle unlinked = {"is not linked, so it has no addresses yet",
                                               "Give the program that ran."};

struct debug_answer read_debug_info(struct context *context, const struct candidate *candidate,
                                    size_t object, enum debug_use use)
{
    struct debug_reader *reader = candidate->binary->debug_reader;
    if (!reader) {
        return (struct debug_answer){.obstacle = &unlinked};
    }
    const struct debug_answer answer = reader->read(reader, object, use, context->budget);
    return answer.index && answer.index->is_supplemented
               ? (struct debug_answer){.obstacle = &supplemented}
               : answer;
}

static void report_at_offset(struct match *match, const struct candidate *candidate, enum rule rule,
                             const struct profcheck_finding *fault)
{
    report(match->context, rule, 0, "at offset %" PRIu64 " of %s, %s", fault->offset,
           title_of(match, candidate).text, fault->message);
}

void warn_of_obstacle(struct match *match, const struct candidate *candidate, enum rule rule,
                      const struct debug_obstacle *obstacle)
{
    match->obstacle = obstacle;
    report(match->context, rule, 0, "%s %s", title_of(match, candidate).text, obstacle->reason);
    replace_hint(match->context, rule, obstacle->remedy);
}

void report_unread(struct match *match, const struct candidate *candidate,
                   struct debug_answer answer)
{
    if (answer.obstacle) {
        warn_of_obstacle(match, candidate, RULE_BINARY_DEBUG_INFO_UNREAD, answer.obstacle);
    } else if (answer.fault && cites_rule(answer.fault, RULE_DWARF_DAMAGED)) {
        report_at_offset(match, candidate, RULE_DWARF_DAMAGED, answer.fault);
    } else if (answer.fault && cites_rule(answer.fault, RULE_DWARF_UNSUPPORTED)) {
        report_at_offset(match, candidate, RULE_DWARF_UNSUPPORTED, answer.fault);
    } else if (answer.fault) {
        report_unusable(match, candidate, &(struct binary_part){.fault = answer.fault});
    }
}

void report_obstacle(const struct match *match, struct context *context, enum rule rule)
{
    report(context, rule, 0, "the binary %s", match->obstacle->reason);
    replace_hint(context, rule, match->obstacle->remedy);
}
