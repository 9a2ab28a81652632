#include "codecs/report/rules.h"

#include "codecs/base/bytes.h"

/* A warning is a finding that leaves the file valid. */
#define PROFCHECK_WARNING PROFCHECK_VALID

const struct profcheck_rule rule_catalogue[RULE_COUNT] = {
#define RULE(name, id, verdict, summary, hint) {id, PROFCHECK_##verdict, summary, hint},
#include "all_rules.def"

#undef RULE
};

const struct profcheck_rule *find_rule(const char *id)
{
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (strcmp(rule_catalogue[i].id, id) == 0) {
            return &rule_catalogue[i];
        }
    }
    return NULL;
}

const char *verdict_name(enum profcheck_verdict verdict)
{
    static const char *const names[] = {
        [PROFCHECK_VALID] = "valid",
        [PROFCHECK_INCOMPATIBLE] = "incompatible",
        [PROFCHECK_UNSUPPORTED] = "unsupported",
        [PROFCHECK_OVER_LIMIT] = "over-limit",
        [PROFCHECK_INVALID] = "invalid",
        [PROFCHECK_UNREADABLE] = "unreadable",
    };
    return (size_t)verdict < COUNT_OF(names) ? names[verdict] : NULL;
}
