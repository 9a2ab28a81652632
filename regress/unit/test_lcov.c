/* The library's coverage report. The files are cases of coverage.py. */
#include "fuzz/properties/allocation.h"
#include "fuzz/properties/properties.h"
#include "regress/support/support.h"

#include <stdlib.h>

enum { BINARY_COUNT = 2 };

struct scene {
    struct file profile;
    struct file files[BINARY_COUNT];
    profcheck_result *opened[BINARY_COUNT];
    struct profcheck_binary binaries[BINARY_COUNT];
    struct profcheck_options options;
};

static int set_up(void **state)
{
    static const char *const names[BINARY_COUNT] = {"coverage.unused-leaf", "coverage.two-mains"};
    static struct scene scene;
    scene = (struct scene){.profile = read_file(CASES_DIR "/files", "coverage.leaf-has-not-run"),
                           .options = PROFCHECK_OPTIONS_INIT};
    for (size_t i = 0; i < BINARY_COUNT; i++) {
        scene.files[i] = read_file(CASES_DIR "/files", names[i]);
        scene.opened[i] = binary_from(scene.files[i].data, scene.files[i].size, NULL);
        scene.binaries[i] = (struct profcheck_binary){scene.opened[i], names[i]};
    }
    scene.options.binaries = scene.binaries;
    scene.options.binary_count = BINARY_COUNT;
    scene.options.by_binary = true;
    *state = &scene;
    return 0;
}

static int tear_down(void **state)
{
    struct scene *scene = *state;
    for (size_t i = 0; i < BINARY_COUNT; i++) {
        profcheck_free(scene->opened[i]);
        free(scene->files[i].data);
    }
    free(scene->profile.data);
    return 0;
}

/* NULL if there was no memory for it. */
static profcheck_result *sum_of(const struct scene *scene)
{
    profcheck_merge *merge = profcheck_merge_new(&scene->options);
    profcheck_result *shard =
        profcheck_check(scene->profile.data, scene->profile.size, &scene->options);
    if (merge && shard) {
        profcheck_merge_add(merge, shard, 1);
    }
    profcheck_free(shard);
    return merge ? profcheck_merge_finish(merge) : NULL;
}

static void assert_no_report(profcheck_result *result)
{
    struct profcheck_output output;
    assert_false(profcheck_lcov(result, NULL, &output));
    assert_null(profcheck_coverage_totals(result));
    assert_string_equal(first_rule(result), "coverage.no-report");
    profcheck_free(result);
}

static void a_report_needs_a_sum_by_binary(void **state)
{
    struct scene *scene = *state;
    assert_no_report(profcheck_check(scene->profile.data, scene->profile.size, NULL));
    scene->options.by_binary = false;
    assert_no_report(sum_of(scene));
    scene->options.binary_count = 0;
    assert_no_report(sum_of(scene));
}

/* main.c has main and leaf, and other.c its own main. Each main has ten lines. */
static void a_report_is_whole_or_fails(void **state)
{
    bool has_failed = true;
    for (uint64_t turn = 0; has_failed; turn++) {
        struct profcheck_output output;
        fail_allocation(turn);
        profcheck_result *sum = sum_of(*state);
        const bool is_written = sum && profcheck_lcov(sum, NULL, &output);
        has_failed = count_allocations() > turn;
        assert_true(is_written || has_failed);
        if (is_written) {
            const struct profcheck_coverage_totals expected = {2, {20, 20}, {3, 2}, {0, 0}};
            assert_memory_equal(profcheck_coverage_totals(sum), &expected, sizeof expected);
        }
        profcheck_free(sum);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_report_needs_a_sum_by_binary, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_report_is_whole_or_fails, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
