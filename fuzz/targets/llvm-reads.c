/* What we accept for a release of LLVM, it reads to the same content; likewise our re-encoding.
 * What no oracle reads is converted for the nearest, and `convert` holds that to the original. */
#include "fuzz/properties/agreement.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct profcheck_options options = fuzz_options();
    const struct bytes file = {data, size};
    profcheck_result *result = profcheck_check(data, size, &options);
    if (profcheck_verdict(result) > PROFCHECK_INCOMPATIBLE) {
        profcheck_free(result);
        return UNWANTED;
    }
    require(reading_fault(file, result));

    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    target.llvm = neighbour_for(result);
    target.lossy = target.llvm != 0;
    struct profcheck_output output;
    if (profcheck_convert(result, &target, &output)) {
        const struct bytes encoded = {output.data, output.size};
        require(bytes_equal(encoded, file) ? NULL : checked_reading_fault(encoded, &options));
    }
    profcheck_free(result);
    return 0;
}
