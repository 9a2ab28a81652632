#include "codecs/sample/item.h"

const char *const sample_flag_names[SAMPLE_FLAG_COUNT] = {
    "hashed-names", "contexts", "probes", "pre-inlined", "fs-discriminators", "partial"};
