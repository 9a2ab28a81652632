/* The structure-aware mutator, loaded as AFL++ loads it. No fuzzer notices if it is idle. */
#include "regress/support/support.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { TRIALS = 200 };

static void mutants_are_of_all_kinds(const char *name)
{
    void *(*init)(void *, unsigned) = NULL;
    size_t (*fuzz)(void *, const uint8_t *, size_t, uint8_t **, const uint8_t *, size_t, size_t) =
        NULL;
    void *module = dlopen(CASES_DIR "/../bin/afl-mutator.so", RTLD_NOW);
    *(void **)&init = module ? dlsym(module, "afl_custom_init") : NULL;
    *(void **)&fuzz = module ? dlsym(module, "afl_custom_fuzz") : NULL;
    if (!init || !fuzz) {
        fail_msg("%s", dlerror());
        return;
    }

    const struct file file = read_file(SOURCE_DIR "/corpus", name);
    void *state = init(NULL, 1);
    size_t valid_of_new_size = 0;
    size_t refused = 0;
    for (size_t i = 0; i < TRIALS; i++) {
        uint8_t *mutant = NULL;
        const size_t size = fuzz(state, file.data, file.size, &mutant, NULL, 0, 2 * file.size);
        assert_int_not_equal(size, 0);
        profcheck_result *result = profcheck_check(mutant, size, NULL);
        const bool is_valid = profcheck_verdict(result) == PROFCHECK_VALID;
        valid_of_new_size += is_valid && size != file.size;
        refused += !is_valid;
        profcheck_free(result);
    }
    assert_in_range(valid_of_new_size, TRIALS / 20, TRIALS);
    assert_in_range(refused, TRIALS / 20, TRIALS);
    free(state);
    free(file.data);
}

static void mutants_get_past_offsets_hashes_and_zlib(void **state)
{
    (void)state;
    mutants_are_of_all_kinds("instr/made/llvm22-ir.profdata");
    mutants_are_of_all_kinds("memprof/made/llvm22-v2.profdata");
    mutants_are_of_all_kinds("sample/made/llvm14-ext-zlib.afdo");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(mutants_get_past_offsets_hashes_and_zlib)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
