/* The default number of threads, in mock containers. */
#include "cli/batch/cores.h"
#include "regress/support/support.h"

#define MOCKS SOURCE_DIR "/regress/support/containers"

static void the_lowest_quota_above_the_process_counts(void **state)
{
    (void)state;
    assert_int_equal(within_quota(64, MOCKS "/v2"), 3);
    assert_int_equal(within_quota(2, MOCKS "/v2"), 2);
}

static void version_1_is_found_at_its_mount_point(void **state)
{
    (void)state;
    assert_int_equal(within_quota(64, MOCKS "/v1"), 1);
}

static void without_groups_every_core_is_used(void **state)
{
    (void)state;
    assert_int_equal(within_quota(64, MOCKS), 64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_quota_above_the_process_counts),
        cmocka_unit_test(version_1_is_found_at_its_mount_point),
        cmocka_unit_test(without_groups_every_core_is_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
