/* The public look-ups, on one profile as YAML and as LLVM indexed it. */
#include "regress/support/support.h"

#include <stdlib.h>

#define MAIN_GUID UINT64_C(0xdb956436e78dd5fa)

struct fixture {
    const char *path;
    struct file file;
    profcheck_result *result;
    const profcheck_memprof *profile;
};

static int open_profile(void **state)
{
    struct fixture *fixture = *state;
    fixture->file = read_file(SOURCE_DIR "/corpus/memprof", fixture->path);
    fixture->result = profcheck_check(fixture->file.data, fixture->file.size, NULL);
    fixture->profile = profcheck_memprof_of(fixture->result);
    return 0;
}

static int close_profile(void **state)
{
    struct fixture *fixture = *state;
    profcheck_free(fixture->result);
    free(fixture->file.data);
    return 0;
}

static void records_are_found_with_their_stacks(void **state)
{
    const struct fixture *fixture = *state;
    const profcheck_memprof *profile = fixture->profile;
    /* Other operations on the result leave the profile alone. */
    struct profcheck_output output;
    assert_true(profcheck_convert(fixture->result, NULL, &output));
    assert_ptr_equal(profcheck_memprof_of(fixture->result), profile);

    const struct profcheck_record *parse = profcheck_memprof_find_function(profile, "parse.llvm.7");
    assert_ptr_equal(profcheck_memprof_record_at(profile, 0), parse);
    assert_int_equal(profcheck_memprof_record_at(profile, 1)->guid, MAIN_GUID);
    assert_null(profcheck_memprof_record_at(profile, 2));
    assert_null(profcheck_memprof_find_function(profile, "parse.cold"));

    const struct profcheck_site *alloc = profcheck_alloc_site_at(parse, 0);
    assert_true(profcheck_memprof_has_field(profile, PROFCHECK_MIB_TOTAL_SIZE));
    assert_int_equal(alloc->fields[PROFCHECK_MIB_TOTAL_SIZE], 4096);
    assert_int_equal(alloc->depth, 3);
    assert_true(alloc->stack->is_inline);
    assert_int_equal(alloc->stack->column, 12);
    assert_int_equal(alloc->stack->caller->line_offset, 7);
    assert_int_equal(alloc->stack->caller->caller->guid, MAIN_GUID);
    assert_null(alloc->stack->caller->caller->caller);
    assert_null(profcheck_alloc_site_at(parse, 2));
    assert_null(profcheck_call_site_at(parse, 0));

    const struct profcheck_site *call =
        profcheck_call_site_at(profcheck_memprof_find_guid(profile, MAIN_GUID), 0);
    assert_null(call->fields);
    assert_int_equal(call->callee_count, 2);
    assert_int_equal(call->callees[0], parse->guid);
}

static void data_is_found_by_symbol_or_hash(void **state)
{
    const profcheck_memprof *profile = ((const struct fixture *)*state)->profile;
    const struct profcheck_data_access *table = profcheck_memprof_find_symbol(profile, "table");
    assert_int_equal(table->access_count, 9000);
    assert_ptr_equal(profcheck_memprof_find_symbol(profile, "table.5"), table);
    assert_int_equal(profcheck_location_at(table, 0)->file_size, 11);
    assert_memory_equal(profcheck_location_at(table, 0)->file, "src/table.c", 11);
    assert_int_equal(profcheck_location_at(table, 1)->line, 3);
    assert_null(profcheck_location_at(table, 2));

    assert_non_null(profcheck_memprof_find_symbol(profile, "counter.__uniq.77.llvm.1"));
    assert_null(profcheck_memprof_find_symbol(profile, "counter"));
    assert_null(profcheck_memprof_find_symbol(profile, ""));
    assert_int_equal(profcheck_memprof_find_literal(profile, 99)->access_count, 7);
    assert_null(profcheck_memprof_find_literal(profile, 111));

    assert_true(profcheck_memprof_is_cold_symbol(profile, "usage"));
    assert_true(profcheck_memprof_is_cold_symbol(profile, "banner.llvm.3"));
    assert_false(profcheck_memprof_is_cold_symbol(profile, "table"));
    assert_true(profcheck_memprof_is_cold_literal(profile, 222));
    assert_false(profcheck_memprof_is_cold_literal(profile, 99));
}

static void a_raw_dump_has_no_records(void **state)
{
    const struct fixture *fixture = *state;
    assert_null(fixture->profile);
    assert_int_equal(profcheck_verdict(fixture->result), PROFCHECK_VALID);
}

#define ON(fixture, test) \
    cmocka_unit_test_prestate_setup_teardown(test, open_profile, close_profile, &(fixture))

int main(void)
{
    struct fixture yaml = {.path = "programs/heap.yaml"};
    struct fixture indexed = {.path = "made/llvm22-data-access.profdata"};
    struct fixture raw = {.path = "made/llvm22.memprofraw"};
    const struct CMUnitTest tests[] = {
        ON(yaml, records_are_found_with_their_stacks),
        ON(indexed, records_are_found_with_their_stacks),
        ON(yaml, data_is_found_by_symbol_or_hash),
        ON(indexed, data_is_found_by_symbol_or_hash),
        ON(raw, a_raw_dump_has_no_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
