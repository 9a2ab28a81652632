/* Property: any bytes get a consistent verdict, and a file that is accepted round-trips.
 *
 * Built once for each format, named by FUZZ_FORMAT, and once for indexed files with a MemProf
 * section. Inputs that turn into another format are checked too, but are kept out of this target's
 * corpus. */
#include "fuzz/properties.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Low limits keep the runs short, and let the fuzzer reach them. */
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.describe = true;
    options.max_memory = 64 << 20;
    options.max_inflated = 1 << 20;
    options.max_work = 1 << 20;
    options.max_nesting = 32;
    options.hash_seed = 1;

    profcheck_result *result = profcheck_check(data, size, &options);
    uint32_t version = 0;
    const char *format =
        profcheck_memprof_version(result, &version) ? "memprof-indexed" : profcheck_format(result);
    const bool is_ours = !format || strcmp(format, FUZZ_FORMAT) == 0;
    const char *fault = verdict_fault(result, size);
    if (!fault) {
        fault = memprof_fault(result);
    }
    if (!fault) {
        fault = round_trip_fault(result, &options);
    }
    if (fault) {
        fprintf(stderr, "property violated: %s\n", fault);
        abort();
    }
    profcheck_free(result);
    return is_ours ? 0 : -1;
}
