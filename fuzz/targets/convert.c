/* A file that is accepted round-trips, and converts to each other version of its family. A raw one
 * that is cut is salvaged to what it had before the cut. */
#include "codecs/digest/name_hash.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct profcheck_options options = fuzz_options();
    profcheck_result *result = profcheck_check(data, size, &options);
    const bool is_wanted = profcheck_verdict(result) <= PROFCHECK_INCOMPATIBLE ||
                           cites(result, "file.truncated"); /* which may be salvaged */
    if (profcheck_verdict(result) == PROFCHECK_VALID &&
        strcmp(profcheck_format(result), "instr-raw") == 0) {
        require(salvage_fault((struct bytes){data, size}, name_hash((struct bytes){data, size})));
    }
    require(round_trip_fault(result, &options));
    require(functions_fault(result));
    profcheck_free(result);

    result = profcheck_check(data, size, &options);
    require(conversion_fault(result, &options, name_hash((struct bytes){data, size})));
    profcheck_free(result);
    return is_wanted ? 0 : UNWANTED;
}
