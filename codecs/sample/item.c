#include "codecs/sample/item.h"

const char *const sample_flag_names[SAMPLE_FLAG_COUNT] = {
    "hashed-names", "contexts", "probes", "pre-inlined", "fs-discriminators", "partial"};

const struct field_rules sample_field_rules = {RULE_SAMPLE_SECTION_SIZE, RULE_SAMPLE_NUMBER,
                                               RULE_SAMPLE_INDEX};
