/* Runs the cases that make_cases.py wrote, one test each. */
#include "codecs/digest/name_hash.h"
#include "fuzz/properties/properties.h"
#include "regress/support/cases.h"

#include <stdlib.h>
#include <string.h>

static struct test_case *cases;
static size_t case_count;

static uint64_t number(const char *text)
{
    return strtoull(text, NULL, 10);
}

static void assert_only_rules(const profcheck_result *result, size_t first,
                              const struct test_case *test)
{
    const char *rule = test->columns[RULE] ? test->columns[RULE] : "";
    const struct profcheck_finding *finding = NULL;
    for (size_t i = first; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        const bool is_second =
            i > first && test->also && strcmp(finding->rule->id, test->also) == 0;
        if (strcmp(finding->rule->id, rule) != 0 && !is_second) {
            fail_msg("unexpected %s: %s", finding->rule->id, finding->message);
        }
    }
    assert_int_equal(profcheck_finding_at(result, first) != NULL, rule[0] != '\0');
    assert_true(!test->also || cites(result, test->also));
}

static void assert_written(struct profcheck_output output, const struct test_case *test)
{
    if (test->writes &&
        name_hash((struct bytes){output.data, output.size}) != number(test->writes)) {
        fail_msg("other output is expected than:\n%.*s", (int)output.size,
                 (const char *)output.data);
    }
}

static size_t finding_count(const profcheck_result *result)
{
    size_t count = 0;
    while (profcheck_finding_at(result, count)) {
        count++;
    }
    return count;
}

/* Gives the number of findings before those of the conversion. A dump's own count among these. */
static size_t convert(profcheck_result **result, struct file file, const struct test_case *test)
{
    const char *rule = test->columns[RULE];
    size_t count = 0;
    if (strcmp(first_rule(*result), "file.cbor") == 0) {
        profcheck_free(*result);
        *result = profcheck_open_dump(file.data, file.size, NULL);
    } else {
        count = finding_count(*result);
    }
    struct profcheck_output output = {0};
    assert_int_equal(profcheck_convert(*result, &test->target, &output),
                     !rule || profcheck_rule_named(rule)->verdict == PROFCHECK_VALID);
    assert_written(output, test);
    return count;
}

/* Gives the sum of the one file, once its coverage report is written. */
static profcheck_result *covered(profcheck_result *result, const struct profcheck_options *options,
                                 const struct test_case *test)
{
    profcheck_merge *merge = profcheck_merge_new(options);
    assert_true(profcheck_merge_add(merge, result, 1));
    profcheck_free(result);
    profcheck_result *sum = profcheck_merge_finish(merge);
    struct profcheck_output output;
    assert_true(profcheck_lcov(sum, NULL, &output));
    assert_written(output, test);
    return sum;
}

static void assert_first_finding(const struct profcheck_finding *finding,
                                 const struct test_case *test)
{
    char *const *expected = test->columns;
    if (expected[OFFSET]) {
        assert_int_equal(finding->offset, number(expected[OFFSET]));
    }
    if (expected[LINE]) {
        assert_int_equal(finding->line, number(expected[LINE]));
    }
    if (expected[SAYS] && !strstr(finding->message, expected[SAYS])) {
        fail_msg("\"%s\" lacks \"%s\"", finding->message, expected[SAYS]);
    }
    if (test->hint && !strstr(finding->hint, test->hint)) {
        fail_msg("\"%s\" lacks \"%s\"", finding->hint, test->hint);
    }
}

static void assert_no_fault(const char *fault)
{
    assert_string_equal(fault ? fault : "", "");
}

/* A merge of the case `name`, and then of `result`. */
static profcheck_merge *merge_after(const char *name, profcheck_result *result,
                                    const struct majority *majority)
{
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.merge = &majority->merge;
    profcheck_merge *merge = profcheck_merge_new(&options);
    const struct file file = read_case(name);
    profcheck_result *first = profcheck_check(file.data, file.size, NULL);
    assert_true(profcheck_merge_add(merge, first, 1));
    profcheck_merge_add(merge, result, majority->weight);
    const bool votes = majority->merge.max_share_percent > 0 && !majority->skips_vote;
    for (size_t index = 0; votes && profcheck_merge_wants(merge, &index);) {
        profcheck_merge_add(merge, index == 0 ? first : result, index == 0 ? 1 : majority->weight);
    }
    profcheck_free(first);
    free(file.data);
    return merge;
}

/* Gives the result that the case speaks of: the file's if it is refused, and otherwise the sum's.
 */
static profcheck_result *merged(profcheck_result *result, const struct majority *majority)
{
    if (strcmp(majority->added_to, "nothing") == 0) {
        profcheck_free(result);
        return profcheck_merge_finish(profcheck_merge_new(NULL));
    }
    profcheck_result *sum =
        profcheck_merge_finish(merge_after(majority->added_to, result, majority));
    const bool added = profcheck_verdict(result) == PROFCHECK_VALID;
    struct profcheck_output output;
    (void)(added && profcheck_convert(sum, NULL, &output));
    profcheck_free(added ? result : sum);
    return added ? sum : result;
}

static void compare(profcheck_result *result, const struct majority *majority)
{
    const struct file file = read_case(majority->older);
    profcheck_result *older = profcheck_check(file.data, file.size, NULL);
    profcheck_diff(older, result, &majority->diff);
    profcheck_free(older);
    free(file.data);
}

static void run_case(void **state)
{
    const struct test_case *test = *state;
    char *const *expected = test->columns;
    struct majority majority = test->majority;
    struct profcheck_options options = test->options;
    struct case_binaries binaries;
    read_binaries(test, &binaries);
    open_binaries(&binaries, NULL, &options);
    const struct file file = read_case(expected[NAME]);
    profcheck_result *result = profcheck_check(file.data, file.size, &options);
    size_t first = majority.merged_with ? finding_count(result) : 0;
    if (majority.merged_with) {
        majority.merge.by_llvm = true;
        profcheck_merge_free(merge_after(majority.merged_with, result, &majority));
    }
    if (majority.added_to) {
        result = merged(result, &majority);
    }
    if (majority.older) {
        compare(result, &majority);
    }
    if (test->target.format) {
        first = convert(&result, file, test);
    }
    if (options.by_binary) {
        result = covered(result, &options, test);
    }

    assert_only_rules(result, first, test);
    if (expected[RULE]) {
        assert_first_finding(profcheck_finding_at(result, first), test);
    }
    for (unsigned major = 0; expected[FIRST_READER] && major < 64; major++) {
        assert_int_equal(profcheck_llvm_reads(result, major),
                         major >= number(expected[FIRST_READER]) &&
                             major <= number(expected[LAST_READER]));
    }
    if (!test->target.format && !options.by_binary && !majority.added_to && !majority.older &&
        options.expect == 0) {
        assert_no_fault(verdict_fault(result, file.size));
        assert_no_fault(memprof_fault(result));
        assert_no_fault(round_trip_fault(result, NULL));
    }
    profcheck_free(result);
    close_binaries(&binaries);
    free_binaries(&binaries);
    free(file.data);
}

static bool has_case(const struct profcheck_rule *rule)
{
    for (size_t i = 0; i < case_count; i++) {
        if (cases[i].columns[RULE] && strcmp(cases[i].columns[RULE], rule->id) == 0) {
            return true;
        }
    }
    /* No contents cause these: the system or the caller does. */
    const struct {
        struct profcheck_options known;
        uint64_t unknown;
    } newer = {{.struct_size = sizeof newer}, 1};
    profcheck_result *results[] = {profcheck_check("", 0, &newer.known),
                                   binary_from((const uint8_t *)"#!/bin/sh\n", 10, NULL)};
    /* The command gives these to profcheck_refuse, and its own tests have them. */
    static const char *const of_command[] = {
        "file.unreadable", "system.resources", "file.link",    "file.link-upwards",
        "file.left-over",  "limit.unpacked",   "limit.members"};
    /* These take several files, and test_run.c, test_lcov.c and test_match_llvm.py have them. */
    static const char *const of_runs[] = {"binary.no-profile", "binary.lost-profile",
                                          "binary.two-builds", "binary.extra-build-id",
                                          "coverage.no-report"};
    bool found = strncmp(rule->id, "archive.", strlen("archive.")) == 0; /* also the command's */
    for (size_t i = 0; i < COUNT_OF(of_runs); i++) {
        found |= strcmp(of_runs[i], rule->id) == 0;
    }
    for (size_t i = 0; i < COUNT_OF(of_command); i++) {
        found |= strcmp(of_command[i], rule->id) == 0;
    }
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        found |= strcmp(first_rule(results[i]), rule->id) == 0;
        profcheck_free(results[i]);
    }
    return found;
}

static void every_rule_has_a_case(void **state)
{
    (void)state;
    const struct profcheck_rule *rule = NULL;
    for (size_t i = 0; (rule = profcheck_rule_at(i)) != NULL; i++) {
        assert_ptr_equal(profcheck_rule_named(rule->id), rule);
        if (!has_case(rule)) {
            fail_msg("no case in regress/cases triggers %s", rule->id);
        }
    }
}

/* An argument picks cases by a pattern, such as "sample_ext.*". */
int main(int count, char **arguments)
{
    cmocka_set_test_filter(count > 1 ? arguments[1] : "*");
    static struct CMUnitTest tests[MAX_CASES + 1] = {cmocka_unit_test(every_rule_has_a_case)};
    cases = load_cases(&case_count);
    for (size_t i = 0; i < case_count; i++) {
        tests[i + 1] = (struct CMUnitTest){
            .name = cases[i].columns[NAME], .test_func = run_case, .initial_state = &cases[i]};
    }
    return _cmocka_run_group_tests("cases", tests, case_count + 1, NULL, NULL) != 0;
}
