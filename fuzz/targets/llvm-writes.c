/* What LLVM writes from a generated profile, we accept and decode to the same content. The input
 * is no profile: its first two bytes pick a release and a family, and the rest guide the oracle. */
#include "fuzz/properties/agreement.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Add at the end: the kept inputs pick by position. */
    static const char *const tasks[] = {"write-instr", "write-memprof", "write-sample",
                                        "write-contextual", "write-coverage"};
    const struct profcheck_options options = fuzz_options();
    struct reader choices = reader_over((struct bytes){data, size}, 0);
    struct oracle *oracle = oracle_at(read_u8(&choices) % oracle_count());
    const char *task = tasks[read_u8(&choices) % COUNT_OF(tasks)];
    require(writing_fault(oracle, task, reader_bytes(choices), &options));
    return 0;
}
