/* A raw MemProf dump that we accept with its binary, LLVM symbolises to the same records. The
 * binaries are the real ones of corpus/memprof/pairs, and the dump's build id picks one. */
#include "fuzz/files.h"
#include "fuzz/oracle_client.h"
#include "fuzz/target.h"

#include "codecs/base/writer.h"

enum { ORACLE = 22, BINARY_COUNT = 3 };

static struct profcheck_binary binaries[BINARY_COUNT] = {{.path = PAIRS_DIR "/four-dumps.elf"},
                                                         {.path = PAIRS_DIR "/inline.elf"},
                                                         {.path = PAIRS_DIR "/names.elf"}};

static const profcheck_result *open_path(const char *path)
{
    const struct file file = load_file(path, 0);
    const profcheck_result *binary = binary_from(file.data, file.size, NULL);
    free(file.data);
    return binary;
}

static const char *difference(struct oracle *oracle, struct bytes request, struct bytes ours)
{
    const struct answer answer = ask(oracle, "symbolise-memprof", request);
    return answer.error ? answer.error
                        : content_difference(ours, reader_bytes(answer.item.inside),
                                             (const char *[]){"memprof", NULL});
}

static const char *symbolising_fault(const char *binary, struct bytes dump, struct bytes ours)
{
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    struct writer request = writer_in(&arena);
    write_string(&request, binary);
    write_u8(&request, 0);
    write_bytes(&request, dump);

    struct oracle *oracle = oracle_of(ORACLE);
    const char *fault = difference(oracle, writer_bytes(&request), ours);
    /* Only what a fresh process confirms is this file's doing. */
    if (fault) {
        retire(oracle);
        fault = difference(oracle, writer_bytes(&request), ours);
    }
    arena_clear(&arena);
    return fault;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i < BINARY_COUNT && !binaries[i].opened; i++) {
        binaries[i].opened = open_path(binaries[i].path);
    }
    struct profcheck_options options = fuzz_options();
    options.binaries = binaries;
    options.binary_count = BINARY_COUNT;
    options.llvm = ORACLE;
    profcheck_result *result = profcheck_check(data, size, &options);
    require(verdict_fault(result, size));
    if (profcheck_verdict(result) != PROFCHECK_VALID ||
        profcheck_comparison(result)->symbolised.contexts.total == 0) {
        profcheck_free(result);
        return UNWANTED;
    }
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    struct profcheck_output output;
    target.from_binaries = true;
    uint32_t version = 0;
    target.hot_cold_fields = profcheck_format_version(result, &version) && version < 4;
    if (profcheck_convert(result, &target, &output)) {
        require(symbolising_fault(profcheck_matched_binary_at(result, 0)->path,
                                  (struct bytes){data, size},
                                  (struct bytes){output.data, output.size}));
    } else if (profcheck_verdict(result) != PROFCHECK_OVER_LIMIT) {
        require("a dump that fits its binary was not symbolised");
    }
    profcheck_free(result);
    return 0;
}
