/* Findings on a run. The files are cases of matching.py, where A and B share three functions of
 * four. */
#include "fuzz/properties/properties.h"
#include "regress/support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST = 4 };

struct scene {
    const char *binaries[MOST];
    const char *profiles[MOST];
    struct profcheck_options options;
};

static struct file read_case(const char *name)
{
    char path[80];
    snprintf(path, sizeof path, "matching.%s", name);
    return read_file(CASES_DIR "/files", path);
}

/* The run must have one finding, or none if `rule` is empty. */
static void assert_run(struct scene scene, const char *rule, const char *says)
{
    struct file files[MOST] = {0};
    profcheck_result *opened[MOST] = {0};
    struct profcheck_binary binaries[MOST];
    struct profcheck_options *options = &scene.options;
    options->one_of_many = true;
    options->binaries = binaries;
    for (size_t i = 0; scene.binaries[i]; options->binary_count = ++i) {
        files[i] = read_case(scene.binaries[i]);
        opened[i] = binary_from(files[i].data, files[i].size, NULL);
        binaries[i] = (struct profcheck_binary){opened[i], scene.binaries[i]};
    }
    profcheck_run *run = profcheck_run_new(options);
    for (size_t i = 0; i < MOST && scene.profiles[i]; i++) {
        const struct file file = read_case(scene.profiles[i]);
        options->path = scene.profiles[i];
        profcheck_result *result = profcheck_check(file.data, file.size, options);
        profcheck_run_add(run, result);
        profcheck_free(result);
        free(file.data);
    }
    profcheck_result *result = profcheck_run_finish(run);
    assert_string_equal(first_rule(result), rule);
    assert_null(profcheck_finding_at(result, 1));
    if (rule[0] != '\0') {
        assert_int_equal(profcheck_verdict(result), profcheck_rule_named(rule)->verdict);
        assert_non_null(strstr(profcheck_finding_at(result, 0)->message, says));
    }
    struct profcheck_output report;
    assert_true(profcheck_report(result, "", PROFCHECK_JSON, &report));
    profcheck_free(result);
    for (size_t i = 0; i < options->binary_count; i++) {
        profcheck_free(opened[i]);
        free(files[i].data);
    }
}

static void assert_quiet(struct scene scene)
{
    assert_run(scene, "", "");
}

static void a_binary_without_a_profile_passes_no_bound(void **state)
{
    (void)state;
    assert_quiet((struct scene){{"a", "b", "plain"}, .profiles = {"shard-of-a", "shard-of-b"}});
    struct scene scene = {{"a", "b", "b"}, .profiles = {"shard-of-a"}};
    assert_run(scene, "binary.no-profile", "from \"b\"");
    scene.options = (struct profcheck_options){.limit_stale = true, .max_stale_percent = 99};
    assert_run(scene, "binary.lost-profile", "from \"b\"");
    scene.profiles[1] = "earlier-b";
    scene.options.allow_other_builds = true;
    scene.options.max_stale_percent = 0;
    scene.binaries[2] = NULL;
    assert_run(scene, "binary.lost-profile", "but those that were refused");
    scene.options.ignored_rules = (const char *const[]){"binary.no-profile", NULL};
    assert_quiet(scene);
}

static void only_what_can_run_needs_a_profile(void **state)
{
    (void)state;
    assert_quiet((struct scene){{"a", "object", "covmapping"}, .profiles = {"shard-of-a"}});
    assert_quiet((struct scene){{"a", "counters"}, .profiles = {"shard-of-a"}});
    static const char *const programs[] = {"program", "damaged", "correlated"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        assert_run((struct scene){{"a", programs[i]}, .profiles = {"shard-of-a"}},
                   "binary.no-profile", programs[i]);
    }
}

/* Each loses one function of four, and together two of five. */
static void the_sum_keeps_the_bound_too(void **state)
{
    (void)state;
    struct scene scene = {
        {"a", "b"},
        {"earlier-a", "earlier-b", "earlier-b"},
        {.limit_stale = true, .max_stale_percent = 39, .allow_other_builds = true}};
    assert_run(scene, "binary.too-stale", "2 of its 5 functions");
    scene.profiles[3] = "shard-of-b";
    assert_quiet(scene);
    scene.profiles[3] = NULL;
    scene.options.max_stale_percent = 40;
    assert_quiet(scene);
}

static void two_builds_of_one_program_are_named(void **state)
{
    (void)state;
    assert_run((struct scene){.profiles = {"shard-of-b", "shard-of-a", "earlier-a", "earlier-a"}},
               "binary.two-builds", "\"shard-of-a\" and \"earlier-a\"");
    assert_run((struct scene){.profiles = {"earlier-a-without-id", "shard-of-a"}},
               "binary.two-builds", "1 differs, such as \"a\"");
    assert_run((struct scene){.profiles = {"shard-of-a", "b-with-earlier-a"}}, "binary.two-builds",
               "such as \"a\"");
}

static void different_programs_are_not(void **state)
{
    (void)state;
    assert_quiet((struct scene){.profiles = {"shard-of-a", "shard-of-b", "relinked"}});
    assert_quiet((struct scene){.profiles = {"main-and-library", "other-main-and-library"}});
    assert_quiet((struct scene){.profiles = {"shard-of-b", "a-with-its-own-read"}});
    assert_quiet((struct scene){.profiles = {"shard-of-a", "plugin-like-a"}});
    assert_quiet((struct scene){.profiles = {"shard-of-a", "earlier-a-for-pgo"}});
}

static void some_shard_must_have_counts(void **state)
{
    (void)state;
    assert_quiet((struct scene){.profiles = {"no-counts", "no-functions", "shard-of-b"}});
    assert_run((struct scene){.profiles = {"no-counts", "no-functions"}}, "instr.all-zero",
               "nothing ran");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_binary_without_a_profile_passes_no_bound),
        cmocka_unit_test(only_what_can_run_needs_a_profile),
        cmocka_unit_test(the_sum_keeps_the_bound_too),
        cmocka_unit_test(two_builds_of_one_program_are_named),
        cmocka_unit_test(different_programs_are_not),
        cmocka_unit_test(some_shard_must_have_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
