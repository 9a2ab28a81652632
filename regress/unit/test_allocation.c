/* Fails each allocation in turn. */
#include "fuzz/properties/allocation.h"
#include "fuzz/properties/properties.h"
#include "fuzz/target.h"
#include "lib/families/family.h"
#include "regress/support/support.h"

#include <stdlib.h>
#include <string.h>

static bool dump(profcheck_result *result)
{
    struct profcheck_output output;
    return profcheck_dump(result, PROFCHECK_CBOR, &output);
}

static bool convert(profcheck_result *result)
{
    struct profcheck_output output;
    return profcheck_convert(result, NULL, &output);
}

static bool query(profcheck_result *result)
{
    return profcheck_memprof_of(result) != NULL;
}

/* Under the sanitizers each region of a mapping takes a dozen allocations, all alike. */
static uint64_t next_allocation(struct file file, uint64_t chosen)
{
    enum { ALL_TRIED = 100 };
    return chosen + (is_binary(file) && chosen >= ALL_TRIED ? chosen / 8 : 1);
}

static void fail_each_allocation(const char *name, struct file file,
                                 bool (*operation)(profcheck_result *))
{
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.describe = true;
    for (uint64_t chosen = 0;; chosen = next_allocation(file, chosen)) {
        fail_allocation(chosen);
        profcheck_result *result = profcheck_check(file.data, file.size, &options);
        const bool done = result && operation(result);
        const bool reached = count_allocations() > chosen;

        if (done == reached ||
            (result && reached && profcheck_verdict(result) != PROFCHECK_OVER_LIMIT)) {
            fail_msg("%s: allocation %ju went unreported", name, chosen);
        }
        profcheck_free(result);
        if (!reached) {
            return;
        }
    }
}

static void check_file(const char *name, struct file file)
{
    fail_each_allocation(name, file, dump);
    if (family_of_file(file)->convert.usual) {
        fail_each_allocation(name, file, convert);
    }
    if (strstr(name, "memprof/") && !strstr(name, ".memprofraw")) {
        fail_each_allocation(name, file, query);
    }
}

static void a_failed_allocation_is_an_over_limit_verdict(void **state)
{
    (void)state;
    for_each_corpus_file("*", check_file);
}

static void sweep(const char *name, struct file file)
{
    enum { MOST_TRIED = 80, LARGEST = 16 << 10 };
    if (file.size > LARGEST) {
        return; /* such a file is there to reach a limit, and is slow */
    }
    struct profcheck_options options = fuzz_options();
    options.describe = true;
    const struct bytes bytes = {file.data, file.size};
    const uint64_t count = allocations_of_use(bytes, &options);
    /* Under the sanitizers each item is an allocation, and there are too many for all. */
    for (uint64_t number = 0; number < count; number += number < MOST_TRIED ? 1 : number / 4) {
        const char *fault = allocation_fault(bytes, &options, number);
        if (fault) {
            fail_msg("%s, allocation %ju: %s", name, (uintmax_t)number, fault);
        }
    }
}

static void so_it_is_for_damaged_files(void **state)
{
    (void)state;
    for_each_file(SOURCE_DIR "/regress/fuzzed/*", sweep);
    for_each_file(CASES_DIR "/files/*", sweep);
}

/* Tries a sample that is spread over the whole merge, or with $EVERY_ALLOCATION all. */
static void sweep_merge(const char *name, struct file file)
{
    enum { MOST_TRIED = 40, LARGEST = 4 << 10 };
    const struct profcheck_options options = fuzz_options();
    const struct bytes bytes = {file.data, file.size};
    const uint64_t count = file.size <= LARGEST ? allocations_of_merge(bytes, &options) : 0;
    const uint64_t step = getenv("EVERY_ALLOCATION") ? 1 : 1 + count / MOST_TRIED;
    for (uint64_t number = file.size / 8 % step; number < count; number += step) {
        const char *fault = merge_allocation_fault(bytes, &options, number);
        if (fault) {
            fail_msg("%s, allocation %ju: %s", name, (uintmax_t)number, fault);
        }
    }
}

static void a_merge_is_exact_or_says_that_memory_ran_out(void **state)
{
    (void)state;
    for_each_corpus_file("*", sweep_merge);
}

static void a_report_survives_a_failed_allocation(void **state)
{
    (void)state;
    profcheck_result *result = profcheck_check("<html>", 6, NULL);
    struct profcheck_output output;
    fail_allocation(0);
    assert_false(profcheck_report(result, "page", PROFCHECK_JSON, &output));
    assert_true(profcheck_report(result, "page", PROFCHECK_JSON, &output));
    assert_int_equal(profcheck_verdict(result), PROFCHECK_INVALID);
    profcheck_free(result);
}

/* An argument picks tests by a pattern. */
int main(int count, char **arguments)
{
    cmocka_set_test_filter(count > 1 ? arguments[1] : "*");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_is_an_over_limit_verdict),
        cmocka_unit_test(so_it_is_for_damaged_files),
        cmocka_unit_test(a_merge_is_exact_or_says_that_memory_ran_out),
        cmocka_unit_test(a_report_survives_a_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
