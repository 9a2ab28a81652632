/* The rule catalogue: every finding cites one of these. The build gathers the rules.def of every
 * folder into all_rules.def. A line there is RULE(name, id, verdict or WARNING, summary, hint), and
 * an id never changes once it is released. */
#ifndef CODECS_REPORT_RULES_H
#define CODECS_REPORT_RULES_H

#include "profcheck.h"

#define HINT_DAMAGED                                                                             \
    "The file is damaged: copy or make it again. If a new one has the same fault, report it to " \
    "the makers of the program that writes it."

#define HINT_LOST_LABEL                                                                           \
    "In a text profile, add the line :ir at the top. Otherwise the runtime lost the label: link " \
    "with -fprofile-generate too, and keep the symbol __llvm_profile_raw_version."

enum rule {
#define RULE(name, id, verdict, summary, hint) RULE_##name,
#include "all_rules.def"
#undef RULE
    RULE_COUNT
};

extern const struct profcheck_rule rule_catalogue[RULE_COUNT];

/* NULL if no rule has that id. */
const struct profcheck_rule *find_rule(const char *id);

/* NULL for a number that is no verdict. */
const char *verdict_name(enum profcheck_verdict verdict);

#endif
