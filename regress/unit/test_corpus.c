/* What holds for every real file in the corpus. */
#include "fuzz/properties/properties.h"
#include "regress/support/support.h"

#include <stdlib.h>
#include <string.h>

static void assert_fully_mapped(const profcheck_result *result, size_t size)
{
    uint64_t end = 0;
    const struct profcheck_section *section = NULL;
    for (size_t i = 0; (section = profcheck_section_at(result, i)) != NULL; i++) {
        assert_int_equal(section->offset, end);
        end += section->size;
    }
    assert_int_equal(end, size);
}

static void check_quiet(const char *name, struct file file)
{
    profcheck_result *result = describe(file.data, file.size);
    if (profcheck_finding_at(result, 0)) {
        fail_msg("%s: %s", name, profcheck_finding_at(result, 0)->message);
    }
    assert_null(verdict_fault(result, file.size));

    if (!is_binary(file)) {
        assert_fully_mapped(result, file.size);
    }
    profcheck_free(result);
}

static void check_round_trip(const char *name, struct file file)
{
    profcheck_result *result = profcheck_check(file.data, file.size, NULL);
    const char *fault = round_trip_fault(result, NULL);
    if (fault || profcheck_verdict(result) != PROFCHECK_VALID) {
        fail_msg("%s: %s", name, fault ? fault : first_rule(result));
    }
    profcheck_free(result);
}

static void check_crlf(const char *name, struct file file)
{
    uint8_t *converted = malloc(2 * file.size);
    assert_non_null(converted);
    size_t size = 0;
    for (size_t i = 0; i < file.size; i++) {
        if (file.data[i] == '\n') {
            converted[size++] = '\r';
        }
        converted[size++] = file.data[i];
    }
    profcheck_result *before = profcheck_check(file.data, file.size, NULL);
    profcheck_result *after = profcheck_check(converted, size, NULL);
    if (is_text(file) || size == file.size) {
        struct profcheck_output a;
        struct profcheck_output b;
        assert_true(profcheck_dump(before, PROFCHECK_CBOR, &a));
        assert_true(profcheck_dump(after, PROFCHECK_CBOR, &b));
        assert_int_equal(a.size, b.size);
        assert_memory_equal(a.data, b.data, a.size);
    } else if (is_binary(file)) {
        /* The cause is found from the whole file, and a binary is not read whole. */
        assert_int_equal(profcheck_verdict(after), PROFCHECK_INVALID);
    } else if (strcmp(first_rule(after), "file.crlf") != 0) {
        fail_msg("%s with CRLF gets \"%s\"", name, first_rule(after));
    }
    profcheck_free(after);
    profcheck_free(before);
    free(converted);
}

CORPUS_TEST(real_files_are_quiet_and_fully_mapped, "*", check_quiet)
CORPUS_TEST(real_files_round_trip, "*", check_round_trip)
CORPUS_TEST(crlf_leaves_text_alone_and_is_named_in_binaries, "*", check_crlf)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_files_are_quiet_and_fully_mapped),
        cmocka_unit_test(real_files_round_trip),
        cmocka_unit_test(crlf_leaves_text_alone_and_is_named_in_binaries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
