/* What the fuzz targets share. Each is one function, which every engine calls. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include "fuzz/properties/properties.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What a target returns to keep an input out of the corpus. Refused files far outnumber the rest,
 * and would take up all the mutations of a property that is about accepted ones. */
enum { UNWANTED = -1 };

/* Low limits keep the runs short, and let the fuzzer reach them. */
static inline struct profcheck_options fuzz_options(void)
{
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.max_memory = 64 << 20;
    options.max_inflated = 1 << 20;
    options.max_work = 1 << 20;
    options.hash_seed = 1;
    return options;
}

/* Takes what a property returns. */
static inline void require(const char *fault)
{
    if (fault) {
        fprintf(stderr, "property violated: %s\n", fault);
        write_tally();
        abort();
    }
}

#endif
