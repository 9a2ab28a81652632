/* Every kind of result takes every call of the header. What fails says why. */
#include "fuzz/properties/properties.h"
#include "regress/support/support.h"

#include <stdlib.h>

static bool is_refused(const profcheck_result *result)
{
    return profcheck_verdict(result) != PROFCHECK_VALID && profcheck_finding_at(result, 0);
}

/* A run without findings is valid, but holds no profile. */
static void assert_explained(const profcheck_result *result, bool succeeded)
{
    assert_true(succeeded || is_refused(result) || !profcheck_format(result));
}

static bool discard(void *state, const void *data, size_t size)
{
    (void)state;
    return data || size == 0;
}

static void call_getters(profcheck_result *result)
{
    uint32_t version = 0;
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    assert_false(profcheck_system_refused(result));
    assert_int_equal(profcheck_findings_omitted(result), 0);
    assert_null(profcheck_comparison(result));
    assert_null(profcheck_stale_function_at(result, 0));
    assert_null(profcheck_matched_binary_at(result, 0));
    assert_null(profcheck_llvm_cov(result));
    assert_null(profcheck_coverage_totals(result));
    assert_null(profcheck_build_id_at(result, SIZE_MAX));
    assert_null(profcheck_trait_at(result, SIZE_MAX));
    assert_null(profcheck_total_at(result, SIZE_MAX));
    assert_null(profcheck_section_at(result, SIZE_MAX));
    assert_false(profcheck_llvm_reads(result, 0));
    assert_false(profcheck_target_at(result, SIZE_MAX, &target));
    assert_true(profcheck_container(result) ||
                profcheck_binary_role(result) == PROFCHECK_NOT_OPENED);
    assert_true(profcheck_format(result) || !profcheck_format_version(result, &version));
    assert_true(profcheck_format(result) || !profcheck_memprof_version(result, &version));
}

static void call_writers(profcheck_result *result)
{
    struct profcheck_output output;
    assert_explained(result, profcheck_dump(result, PROFCHECK_CBOR, &output));
    assert_explained(
        result, profcheck_dump_to(result, PROFCHECK_JSON, &(struct profcheck_sink){discard, NULL}));
    assert_explained(result, profcheck_convert(result, NULL, &output));
    assert_false(profcheck_lcov(result, NULL, &output));
}

static void call_queries(profcheck_result *result)
{
    const profcheck_functions *functions = profcheck_functions_of(result);
    const profcheck_memprof *records = profcheck_memprof_of(result);
    const bool is_compared = profcheck_diff(result, result, NULL) != NULL;
    assert_true(functions || !is_compared);
    assert_explained(result, is_compared);
    assert_ptr_equal(profcheck_memprof_of(result), records);
}

static void call_collectors(profcheck_result *result)
{
    profcheck_merge *merge = profcheck_merge_new(NULL);
    const bool is_ready = profcheck_prepare_merge(result, true);
    const bool is_added = profcheck_merge_add(merge, result, 1);
    assert_true(is_ready || !is_added);
    assert_explained(result, is_added);
    profcheck_merge_free(merge);
    profcheck_run *run = profcheck_run_new(NULL);
    profcheck_run_add(run, result);
    profcheck_free(profcheck_run_finish(run));
}

/* Each gives NULL if the file makes no result of its kind. `kept` is freed after the result. */
typedef profcheck_result *maker(struct file file, profcheck_result **kept);

static profcheck_result *as_checked(struct file file, profcheck_result **kept)
{
    (void)kept;
    return profcheck_check(file.data, file.size, NULL);
}

static profcheck_result *as_cut(struct file file, profcheck_result **kept)
{
    (void)kept;
    return profcheck_check(file.data, file.size / 2, NULL);
}

static profcheck_result *as_opened_binary(struct file file, profcheck_result **kept)
{
    (void)kept;
    return binary_from(file.data, file.size, NULL);
}

static profcheck_result *as_dump(struct file file, profcheck_result **kept)
{
    struct profcheck_output cbor;
    *kept = as_checked(file, NULL);
    return profcheck_dump(*kept, PROFCHECK_CBOR, &cbor)
               ? profcheck_open_dump(cbor.data, cbor.size, NULL)
               : NULL;
}

static profcheck_result *as_sum(struct file file, profcheck_result **kept)
{
    profcheck_merge *merge = profcheck_merge_new(NULL);
    *kept = as_checked(file, NULL);
    profcheck_merge_add(merge, *kept, 1);
    return profcheck_merge_finish(merge);
}

static profcheck_result *as_run(struct file file, profcheck_result **kept)
{
    profcheck_run *run = profcheck_run_new(NULL);
    *kept = as_checked(file, NULL);
    profcheck_run_add(run, *kept);
    return profcheck_run_finish(run);
}

static profcheck_result *as_refusal(struct file file, profcheck_result **kept)
{
    (void)file;
    (void)kept;
    return profcheck_refuse("file.unreadable", "it is gone");
}

static void try_every_kind(const char *name, struct file file)
{
    enum { LARGEST = 16 << 10 };
    static maker *const makers[] = {as_checked, as_cut, as_opened_binary, as_dump,
                                    as_sum,     as_run, as_refusal};
    static void (*const calls[])(profcheck_result *) = {call_getters, call_writers, call_queries,
                                                        call_collectors};
    for (size_t i = 0; file.size <= LARGEST && i < COUNT_OF(makers) * COUNT_OF(calls); i++) {
        profcheck_result *kept = NULL;
        profcheck_result *result = makers[i / COUNT_OF(calls)](file, &kept);
        struct profcheck_output report;
        if (result) {
            calls[i % COUNT_OF(calls)](result);
            assert_true(profcheck_report(result, name, PROFCHECK_JSON, &report));
        }
        profcheck_free(result);
        profcheck_free(kept);
    }
}

CORPUS_TEST(every_result_takes_every_call, "*", try_every_kind)

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_result_takes_every_call)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
