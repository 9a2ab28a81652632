/* The library's merge, functions and diff, as a caller uses them. */
#include "regress/support/support.h"

#include <string.h>

/* Each function has a name, a hash, the number of its counters, and those. */
#define FIRST ":ir\nparse\n1\n2\n60\n20\n\nparse_header\n2\n1\n20\n\nidle\n3\n1\n0\n"
#define SECOND ":ir\nparse\n1\n2\n10\n10\n\nidle\n3\n1\n30\n"
#define OTHER_SHAPE ":ir\nidle\n3\n1\n1000\n\nparse\n1\n1\n1000\n"
#define SAMPLES "main:70:1\n 1: 30 left:20 right:10\n 2.1: inlined:40\n  3: 40\n"

static profcheck_result *checked(const char *text)
{
    profcheck_result *result = profcheck_check(text, strlen(text), NULL);
    assert_int_equal(profcheck_verdict(result), PROFCHECK_VALID);
    return result;
}

/* Returns the id of the rule that kept the file out, or "". */
static const char *add(profcheck_merge *merge, const char *text, uint64_t weight)
{
    profcheck_result *shard = checked(text);
    const bool is_added = profcheck_merge_add(merge, shard, weight);
    const char *rule = first_rule(shard);
    assert_int_equal(is_added, profcheck_verdict(shard) == PROFCHECK_VALID);
    profcheck_free(shard);
    return rule;
}

static const struct profcheck_function *find(profcheck_result *result, const char *name)
{
    const profcheck_functions *functions = profcheck_functions_of(result);
    assert_non_null(functions);
    return profcheck_find_function(functions, name, NULL);
}

static void a_sum_outlives_its_shards_and_has_nothing_of_a_refused_one(void **state)
{
    (void)state;
    profcheck_merge *merge = profcheck_merge_new(NULL);
    assert_string_equal(add(merge, FIRST, 0), "");
    assert_string_equal(add(merge, OTHER_SHAPE, 1), "merge.shape");
    assert_string_equal(add(merge, SAMPLES, 1), "merge.family");
    assert_string_equal(add(merge, SECOND, 3), "");

    profcheck_result *sum = profcheck_merge_finish(merge);
    struct profcheck_output output;
    assert_true(profcheck_convert(sum, NULL, &output));
    profcheck_result *written = profcheck_check(output.data, output.size, NULL);
    assert_string_equal(profcheck_format(written), "instr-indexed");

    profcheck_result *both[] = {sum, written};
    for (size_t i = 0; i < 2; i++) {
        const uint64_t expected[] = {90, 50};
        assert_int_equal(find(both[i], "parse")->counter_count, 2);
        assert_memory_equal(find(both[i], "parse")->counters, expected, sizeof expected);
        assert_int_equal(find(both[i], "idle")->total, 90);
    }
    profcheck_free(written);
    profcheck_free(sum);
}

static void a_sum_and_a_dump_join_a_merge(void **state)
{
    (void)state;
    profcheck_merge *inner = profcheck_merge_new(NULL);
    assert_string_equal(add(inner, FIRST, 1), "");
    profcheck_result *sum = profcheck_merge_finish(inner);
    const uint64_t once = find(sum, "parse")->total;
    struct profcheck_output cbor;
    assert_true(profcheck_dump(sum, PROFCHECK_CBOR, &cbor));
    profcheck_result *dump = profcheck_open_dump(cbor.data, cbor.size, NULL);

    profcheck_merge *outer = profcheck_merge_new(NULL);
    assert_true(profcheck_merge_add(outer, dump, 2));
    assert_true(profcheck_merge_add(outer, sum, 1));
    profcheck_result *total = profcheck_merge_finish(outer);
    assert_int_equal(find(total, "parse")->total, 3 * once);
    assert_null(profcheck_memprof_of(total));
    profcheck_free(total);
    profcheck_free(dump);
    profcheck_free(sum);
}

static void a_sum_of_heap_profiles_has_records(void **state)
{
    (void)state;
    profcheck_merge *merge = profcheck_merge_new(NULL);
    assert_string_equal(
        add(merge, "---\nHeapProfileRecords:\n- {GUID: 0x7, AllocSites: [], CallSites: []}\n", 1),
        "");
    profcheck_result *sum = profcheck_merge_finish(merge);
    assert_non_null(profcheck_memprof_of(sum));
    profcheck_free(sum);
}

static void a_file_that_changes_between_rounds_is_refused(void **state)
{
    (void)state;
    profcheck_merge *merge = profcheck_merge_new(NULL);
    const char *files[] = {SAMPLES, FIRST, FIRST, FIRST};
    const char *rules[4];
    for (size_t i = 0; i < 4; i++) {
        rules[i] = add(merge, files[i], 1);
    }
    files[3] = OTHER_SHAPE;
    for (size_t i = 0; profcheck_merge_wants(merge, &i);) {
        rules[i] = add(merge, files[i], 1);
    }
    const char *const expected[] = {"merge.family", "", "", "merge.shape"};
    for (size_t i = 0; i < 4; i++) {
        assert_string_equal(rules[i], expected[i]);
    }
    profcheck_result *sum = profcheck_merge_finish(merge);
    profcheck_result *one = checked(FIRST);
    assert_int_equal(find(sum, "parse")->total, 2 * find(one, "parse")->total);
    profcheck_free(one);
    profcheck_free(sum);
}

static void a_sum_of_nothing_is_refused(void **state)
{
    (void)state;
    profcheck_result *sum = profcheck_merge_finish(profcheck_merge_new(NULL));
    struct profcheck_output output;
    assert_string_equal(first_rule(sum), "merge.nothing");
    assert_false(profcheck_convert(sum, NULL, &output));
    assert_null(profcheck_functions_of(sum));
    profcheck_free(sum);
}

static void functions_come_hottest_first_and_a_whole_name_beats_a_part(void **state)
{
    (void)state;
    profcheck_result *result = checked(FIRST);
    const profcheck_functions *functions = profcheck_functions_of(result);
    const struct profcheck_activity expected = {.functions = 3, .executed = 2, .total_count = 100};
    assert_memory_equal(profcheck_activity_of(functions), &expected, sizeof expected);
    assert_string_equal(profcheck_function_at(functions, 0)->name, "parse");
    assert_string_equal(profcheck_function_at(functions, 2)->name, "idle");
    assert_null(profcheck_function_at(functions, 3));

    assert_null(profcheck_find_function(functions, "parse", find(result, "parse")));
    assert_string_equal(profcheck_find_function(functions, "pars", find(result, "pars"))->name,
                        "parse_header");
    assert_null(find(result, "absent"));
    profcheck_free(result);
}

static void samples_have_places_and_calls(void **state)
{
    (void)state;
    profcheck_result *result = checked(SAMPLES);
    const struct profcheck_function *function = find(result, "main");
    assert_int_equal(function->counter_count, 2);
    assert_int_equal(function->counters[1], 40);
    assert_int_equal(function->places[1].line, 3);
    assert_string_equal(function->places[1].inlinee, "inlined");
    assert_int_equal(function->call_count, 2);
    assert_string_equal(function->calls[0].target, "left");
    assert_int_equal(function->calls[0].count, 20);
    profcheck_free(result);
}

static void a_diff_is_a_gate_until_the_next_one(void **state)
{
    (void)state;
    profcheck_result *before = checked(FIRST);
    profcheck_result *after = checked(SECOND);
    struct profcheck_diff_options gate = PROFCHECK_DIFF_OPTIONS_INIT;
    gate.limit_drop = true;
    gate.max_drop_percent = 49;
    assert_non_null(profcheck_diff(before, after, &gate));
    assert_string_equal(first_rule(after), "diff.drop");
    assert_int_equal(profcheck_verdict(before), PROFCHECK_VALID);

    gate.max_drop_percent = 50;
    const struct profcheck_diff *diff = profcheck_diff(before, after, &gate);
    assert_int_equal(profcheck_verdict(after), PROFCHECK_VALID);
    assert_int_equal(diff->overlap_per_million, 400000);
    assert_string_equal(diff->changes[PROFCHECK_LOST].largest->name, "parse_header");
    assert_string_equal(diff->changes[PROFCHECK_GAINED].largest->name, "idle");
    assert_int_equal(diff->changes[PROFCHECK_MOVED].largest->new_per_million, 400000);

    profcheck_result *samples = checked(SAMPLES);
    assert_null(profcheck_diff(before, samples, NULL));
    assert_string_equal(first_rule(samples), "diff.kind");
    profcheck_free(samples);
    profcheck_free(after);
    profcheck_free(before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sum_outlives_its_shards_and_has_nothing_of_a_refused_one),
        cmocka_unit_test(a_sum_and_a_dump_join_a_merge),
        cmocka_unit_test(a_sum_of_heap_profiles_has_records),
        cmocka_unit_test(a_file_that_changes_between_rounds_is_refused),
        cmocka_unit_test(a_sum_of_nothing_is_refused),
        cmocka_unit_test(functions_come_hottest_first_and_a_whole_name_beats_a_part),
        cmocka_unit_test(samples_have_places_and_calls),
        cmocka_unit_test(a_diff_is_a_gate_until_the_next_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
