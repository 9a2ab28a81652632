/* Runs the cases that make_cases.py wrote, one test each. */
#include "fuzz/properties/properties.h"
#include "regress/support/support.h"

#include <stdlib.h>
#include <string.h>

/* The columns of expected.tsv. Those that a case leaves open are NULL. */
enum { NAME, RULE, OFFSET, LINE, FIRST_READER, LAST_READER, OPTIONS, SAYS, COLUMN_COUNT };

enum { MAX_CASES = 4096 };

static char *cases[MAX_CASES][COLUMN_COUNT];
static size_t case_count;

static uint64_t number(const char *text)
{
    return strtoull(text, NULL, 10);
}

/* What a file is held against. */
struct majority {
    const char *merged_with; /* the case that llvm-profdata would have before it */
    struct profcheck_merge_options merge;
    bool skips_vote;
    const char *added_to; /* the case that a merge has before it, or "nothing" */
    uint64_t weight;
    const char *older; /* the case to compare it with */
    struct profcheck_diff_options diff;
};

static bool apply_set_option(const char *key, const char *value, struct majority *majority)
{
    if (strcmp(key, "added_to") == 0) {
        majority->added_to = value;
    } else if (strcmp(key, "weight") == 0) {
        majority->weight = number(value);
    } else if (strcmp(key, "max_share") == 0) {
        majority->merge.max_share_percent = (double)number(value);
    } else if (strcmp(key, "skips_vote") == 0) {
        majority->skips_vote = true;
    } else if (strcmp(key, "older") == 0) {
        majority->older = value;
    } else if (strcmp(key, "min_overlap") == 0) {
        majority->diff.min_overlap_percent = (double)number(value);
    } else if (strcmp(key, "min_similarity") == 0) {
        majority->diff.min_similarity_percent = (double)number(value);
    } else if (strcmp(key, "max_drop") == 0) {
        majority->diff.limit_drop = true;
        majority->diff.max_drop_percent = (double)number(value);
    } else {
        return false;
    }
    return true;
}

static void apply_options(char *list, struct profcheck_options *options,
                          struct profcheck_target *target, struct file *binary,
                          struct majority *majority)
{
    while (list) {
        const char *key = strsep(&list, "=");
        const char *value = strsep(&list, ",");
        if (strcmp(key, "llvm") == 0) {
            options->llvm = (unsigned)number(value);
        } else if (strcmp(key, "max_file_size") == 0) {
            options->max_file_size = number(value);
        } else if (strcmp(key, "max_memory") == 0) {
            options->max_memory = number(value);
        } else if (strcmp(key, "max_inflated") == 0) {
            options->max_inflated = number(value);
        } else if (strcmp(key, "max_work") == 0) {
            options->max_work = number(value);
        } else if (strcmp(key, "max_expansion") == 0) {
            options->max_expansion = number(value);
        } else if (strcmp(key, "max_nesting") == 0) {
            options->max_nesting = number(value);
        } else if (strcmp(key, "binary") == 0) {
            *binary = read_file(CASES_DIR "/files", value);
        } else if (strcmp(key, "merge_with") == 0) {
            majority->merged_with = value;
        } else if (strcmp(key, "max_stale") == 0) {
            options->limit_stale = true;
            options->max_stale_percent = (double)number(value);
        } else if (strcmp(key, "allow_other_builds") == 0) {
            options->allow_other_builds = true;
        } else if (strcmp(key, "one_of_many") == 0) {
            options->one_of_many = true;
        } else if (strcmp(key, "ignore") == 0) {
            static const char *ignored[2];
            ignored[0] = value;
            options->ignored_rules = ignored;
        } else if (strcmp(key, "convert_llvm") == 0) {
            target->llvm = (unsigned)number(value);
        } else if (strcmp(key, "convert_version") == 0) {
            target->version = (uint32_t)number(value);
        } else if (strcmp(key, "lossy") == 0) {
            target->lossy = true;
        } else if (strcmp(key, "from_binaries") == 0) {
            target->from_binaries = true;
        } else if (strcmp(key, "salvage") == 0) {
            target->salvage = true;
        } else if (strcmp(key, "expect") == 0) {
            options->expect = number(value);
        } else if (!apply_set_option(key, value, majority)) {
            assert_string_equal(key, "convert");
            target->format = value;
        }
    }
}

static void assert_only_rule(const profcheck_result *result, size_t first, const char *rule)
{
    const struct profcheck_finding *finding = NULL;
    for (size_t i = first; (finding = profcheck_finding_at(result, i)) != NULL; i++) {
        if (strcmp(finding->rule->id, rule) != 0) {
            fail_msg("unexpected %s: %s", finding->rule->id, finding->message);
        }
    }
    assert_int_equal(profcheck_finding_at(result, first) != NULL, rule[0] != '\0');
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
static size_t convert(profcheck_result **result, struct file file,
                      const struct profcheck_target *target, const char *rule)
{
    size_t count = 0;
    if (strcmp(first_rule(*result), "file.cbor") == 0) {
        profcheck_free(*result);
        *result = profcheck_open_dump(file.data, file.size, NULL);
    } else {
        count = finding_count(*result);
    }
    struct profcheck_output output;
    assert_int_equal(profcheck_convert(*result, target, &output),
                     !rule || profcheck_rule_named(rule)->verdict == PROFCHECK_VALID);
    return count;
}

static void assert_first_finding(const struct profcheck_finding *finding, char **expected)
{
    if (expected[OFFSET]) {
        assert_int_equal(finding->offset, number(expected[OFFSET]));
    }
    if (expected[LINE]) {
        assert_int_equal(finding->line, number(expected[LINE]));
    }
    if (expected[SAYS] && !strstr(finding->message, expected[SAYS])) {
        fail_msg("\"%s\" lacks \"%s\"", finding->message, expected[SAYS]);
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
    const struct file file = read_file(CASES_DIR "/files", name);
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
    const struct file file = read_file(CASES_DIR "/files", majority->older);
    profcheck_result *older = profcheck_check(file.data, file.size, NULL);
    profcheck_diff(older, result, &majority->diff);
    profcheck_free(older);
    free(file.data);
}

static void run_case(void **state)
{
    char **expected = *state;
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    struct profcheck_target target = PROFCHECK_TARGET_INIT;
    struct file elf = {0};
    struct majority majority = {.merge = PROFCHECK_MERGE_OPTIONS_INIT};
    apply_options(expected[OPTIONS], &options, &target, &elf, &majority);
    profcheck_result *binary = elf.data ? binary_from(elf.data, elf.size, NULL) : NULL;
    options.binary = binary;
    const struct file file = read_file(CASES_DIR "/files", expected[NAME]);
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
    if (target.format) {
        first = convert(&result, file, &target, expected[RULE]);
    }

    assert_only_rule(result, first, expected[RULE] ? expected[RULE] : "");
    if (expected[RULE]) {
        assert_first_finding(profcheck_finding_at(result, first), expected);
    }
    for (unsigned major = 0; expected[FIRST_READER] && major < 64; major++) {
        assert_int_equal(profcheck_llvm_reads(result, major),
                         major >= number(expected[FIRST_READER]) &&
                             major <= number(expected[LAST_READER]));
    }
    if (!target.format && !majority.added_to && !majority.older && options.expect == 0) {
        assert_no_fault(verdict_fault(result, file.size));
        assert_no_fault(memprof_fault(result));
        assert_no_fault(round_trip_fault(result, NULL));
    }
    profcheck_free(result);
    profcheck_free(binary);
    free(elf.data);
    free(file.data);
}

static bool has_case(const struct profcheck_rule *rule)
{
    for (size_t i = 0; i < case_count; i++) {
        if (cases[i][RULE] && strcmp(cases[i][RULE], rule->id) == 0) {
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
    const struct file table = read_file(CASES_DIR, "expected.tsv");
    for (char *rest = (char *)table.data; rest && *rest != '\0'; case_count++) {
        if (case_count == MAX_CASES) {
            abort();
        }
        char *row = strsep(&rest, "\n");
        for (int column = 0; column < COLUMN_COUNT; column++) {
            char *cell = strsep(&row, "\t");
            cases[case_count][column] = strcmp(cell, "-") == 0 ? NULL : cell;
        }
        tests[case_count + 1] = (struct CMUnitTest){.name = cases[case_count][NAME],
                                                    .test_func = run_case,
                                                    .initial_state = (void *)cases[case_count]};
    }
    const int failures = _cmocka_run_group_tests("cases", tests, case_count + 1, NULL, NULL);
    free(table.data);
    return failures != 0;
}
