/* Any bytes get a consistent verdict. The target `allocation` also writes the reports. */
#include "codecs/object/object.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct bytes file = {data, size};
    struct profcheck_options options = fuzz_options();
    options.describe = true;
    options.max_nesting = 32;

    profcheck_result *result = profcheck_check(data, size, &options);
    require(unreported_verdict_fault(result, size));
    require(memprof_fault(result));
    profcheck_free(result);
    if (detect_container(file)) {
        require(binary_fault(data, size, &options));
    }
    return 0;
}
