#include "codecs/report/rules.h"

/* A warning is a finding that leaves the file valid. */
#define PROFCHECK_WARNING PROFCHECK_VALID

const struct profcheck_rule rule_catalogue[RULE_COUNT] = {
#define RULE(name, id, verdict, summary, hint) {id, PROFCHECK_##verdict, summary, hint},
#include "codecs/rules.def"
#undef RULE
};
