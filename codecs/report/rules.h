/* The rule catalogue: every finding cites one of these. Each family keeps its own list. */
#ifndef CODECS_REPORT_RULES_H
#define CODECS_REPORT_RULES_H

#include "profcheck.h"

enum rule {
#define RULE(name, id, verdict, summary, hint) RULE_##name,
#include "codecs/rules.def"
#undef RULE
    RULE_COUNT
};

extern const struct profcheck_rule rule_catalogue[RULE_COUNT];

#endif
