/* The findings of a result's operations, as the one list that the caller sees. */
#include "lib/api/result.h"

static const struct findings *findings_of(const profcheck_result *result, size_t operation)
{
    return &operation_at(result, operation)->context.findings;
}

enum profcheck_verdict profcheck_verdict(const profcheck_result *result)
{
    enum profcheck_verdict worst = PROFCHECK_VALID;
    for (size_t operation = 0; operation_at(result, operation); operation++) {
        const enum profcheck_verdict verdict = findings_of(result, operation)->verdict;
        worst = verdict > worst ? verdict : worst;
    }
    return worst;
}

/* Each operation lists up to max_findings, so all together may have more. */
static size_t count_listed(const profcheck_result *result)
{
    size_t count = 0;
    for (size_t operation = 0; operation_at(result, operation); operation++) {
        count += findings_of(result, operation)->listed.count;
    }
    return count;
}

static size_t count_shown(const profcheck_result *result)
{
    const uint64_t limit = result->checked.settings.options.max_findings;
    return count_listed(result) < limit ? count_listed(result) : (size_t)limit;
}

static const struct profcheck_finding *listed_at(const profcheck_result *result, size_t index)
{
    size_t operation = 0;
    while (index >= findings_of(result, operation)->listed.count) {
        index -= findings_of(result, operation++)->listed.count;
    }
    return finding_at(findings_of(result, operation), index);
}

/* The last place goes to the finding that decides the verdict, if that would be left out. */
static const struct profcheck_finding *last_shown(const profcheck_result *result, size_t place)
{
    for (size_t i = 0; i < count_listed(result); i++) {
        if (listed_at(result, i)->rule->verdict == profcheck_verdict(result)) {
            return listed_at(result, i > place ? i : place);
        }
    }
    return listed_at(result, place);
}

const struct profcheck_finding *profcheck_finding_at(const profcheck_result *result, size_t index)
{
    const size_t shown = count_shown(result);
    if (index < shown) {
        const bool is_crowded = index + 1 == shown && shown < count_listed(result);
        return is_crowded ? last_shown(result, index) : listed_at(result, index);
    }
    index -= shown;
    for (size_t operation = 0; operation_at(result, operation); operation++) {
        const struct profcheck_finding *ending = &findings_of(result, operation)->ending.finding;
        if (ending->rule && index-- == 0) {
            return ending;
        }
    }
    return NULL;
}

uint64_t profcheck_findings_omitted(const profcheck_result *result)
{
    uint64_t omitted = count_listed(result) - count_shown(result);
    for (size_t operation = 0; operation_at(result, operation); operation++) {
        omitted += findings_of(result, operation)->omitted;
    }
    return omitted;
}
