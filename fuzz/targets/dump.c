/* Any bytes, read as a CBOR dump, get a verdict; and what they convert to has their content. */
#include "codecs/digest/name_hash.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct profcheck_options options = fuzz_options();
    profcheck_result *result = profcheck_open_dump(data, size, &options);
    require(verdict_fault(result, size));
    require(conversion_fault(result, &options, name_hash((struct bytes){data, size})));
    profcheck_free(result);
    return 0;
}
