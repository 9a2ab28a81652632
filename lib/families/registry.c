#include "lib/families/registry.h"

/* Binary formats come first, since their magics leave no doubt. LLVM, too, tries YAML before
 * instrumentation text. */
static const struct format *const formats[] = {
    &instr_raw_format,      &instr_indexed_format, &memprof_raw_format, &sample_binary_format,
    &sample_compact_format, &sample_ext_format,    &sample_gcc_format,  &pseudo_probe_format,
    &memprof_yaml_format,   &instr_text_format,    &sample_text_format,
};

const struct format *format_at(size_t index)
{
    return index < COUNT_OF(formats) ? formats[index] : NULL;
}

const struct format *detect_format(struct bytes file, enum likeness *likeness)
{
    const struct format *best = NULL;
    *likeness = UNLIKE;
    for (size_t i = 0; i < COUNT_OF(formats) && *likeness != LIKE; i++) {
        const enum likeness found = formats[i]->detect(file);
        if (found > *likeness) {
            *likeness = found;
            best = formats[i];
        }
    }
    return best;
}
