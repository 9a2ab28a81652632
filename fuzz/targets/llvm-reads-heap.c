/* A raw MemProf dump that we accept with its binary, LLVM symbolises to the same records. The
 * binaries are the real ones of corpus/memprof/pairs, and the dump's build ids pick them. LLVM
 * takes one at a time. Given all, we must write the same in either order, and the same as for one
 * if the dump has no other's id. */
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
    return judged("LLVM's symbolising",
                  answer.error
                      ? answer.error
                      : content_difference(ours, item_bytes(answer.item),
                                           (const char *[]){"memprof", NULL}, (struct excuse){0}));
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

struct symbolised {
    struct bytes file; /* empty if the dump was not accepted */
    size_t matched;    /* how many of the binaries it belongs to */
};

static struct symbolised symbolise(struct arena *arena, struct bytes dump,
                                   const struct profcheck_binary *given, size_t count)
{
    struct profcheck_options options = fuzz_options();
    options.binaries = given;
    options.binary_count = count;
    options.llvm = ORACLE;
    profcheck_result *result = profcheck_check(dump.data, dump.size, &options);
    require(verdict_fault(result, dump.size));
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    struct profcheck_output output = {0};
    uint32_t version = 0;
    target.from_binaries = true;
    target.hot_cold_fields = profcheck_format_version(result, &version) && version < 4;
    struct symbolised made = {0};
    if (profcheck_verdict(result) == PROFCHECK_VALID &&
        profcheck_comparison(result)->symbolised.contexts.total > 0) {
        if (profcheck_convert(result, &target, &output)) {
            made.file = (struct bytes){arena_copy(arena, output.data, output.size, 1), output.size};
        } else if (profcheck_verdict(result) != PROFCHECK_OVER_LIMIT) {
            require("a dump that fits its binary was not symbolised");
        } else {
            skip_comparison("over a limit");
        }
    }
    while (profcheck_matched_binary_at(result, made.matched)) {
        made.matched++;
    }
    profcheck_free(result);
    return made;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct profcheck_binary reversed[BINARY_COUNT];
    for (size_t i = 0; i < BINARY_COUNT; i++) {
        binaries[i].opened = binaries[i].opened ? binaries[i].opened : open_path(binaries[i].path);
        reversed[BINARY_COUNT - 1 - i] = binaries[i];
    }
    const struct bytes dump = {data, size};
    struct budget budget = budget_unlimited();
    struct arena arena = arena_on(&budget);
    const struct symbolised all = symbolise(&arena, dump, binaries, BINARY_COUNT);
    if (all.matched > 1) {
        require(judged(
            "the binaries in the other order",
            file_difference(all.file, symbolise(&arena, dump, reversed, BINARY_COUNT).file)));
    }
    for (size_t i = 0; all.matched > 0 && i < BINARY_COUNT; i++) {
        const struct symbolised one = symbolise(&arena, dump, &binaries[i], 1);
        if (one.file.size > 0) {
            require(symbolising_fault(binaries[i].path, dump, one.file));
        }
        if (one.matched == 1 && all.matched == 1) {
            require(judged("the dump's own binary alone", file_difference(all.file, one.file)));
        }
    }
    arena_clear(&arena);
    return all.file.size > 0 ? 0 : UNWANTED;
}
