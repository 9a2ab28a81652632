/* What holds for the real sample profiles. */
#include "regress/support/support.h"

#include <stdlib.h>
#include <string.h>

static bool is_compressed(const struct profcheck_section *section)
{
    return section->flags && section->flags[0] && strcmp(section->flags[0], "compressed") == 0;
}

/* Only zlib streams may differ, and with them the offsets and sizes in the header. */
static void check_same_bytes(const char *name, struct file file)
{
    profcheck_result *original = describe(file.data, file.size);
    struct profcheck_output output;
    assert_true(profcheck_convert(original, NULL, &output));
    profcheck_result *copy = describe(output.data, output.size);

    bool any_compressed = false;
    const struct profcheck_section *a = NULL;
    for (size_t i = 0; (a = profcheck_section_at(original, i)) != NULL; i++) {
        const struct profcheck_section *b = profcheck_section_at(copy, i);
        assert_non_null(b);
        assert_string_equal(a->name, b->name);
        assert_int_equal(a->plain_size, b->plain_size);
        any_compressed |= is_compressed(a);
    }
    if (!any_compressed &&
        (output.size != file.size || memcmp(output.data, file.data, file.size) != 0)) {
        fail_msg("%s is encoded differently", name);
    }
    profcheck_free(copy);
    profcheck_free(original);
}

/* That leaves a complete raw profile, whose summary is right in all but their number. */
static bool lost_only_empty_functions(const profcheck_result *result)
{
    return strcmp(first_rule(result), "sample.summary-mismatch") == 0 &&
           strcmp(profcheck_format(result), "sample-binary") == 0 &&
           strstr(profcheck_finding_at(result, 0)->message, "the number of functions");
}

/* Text has no end mark. A cut inside a line is at least a warning. */
static bool is_verdict_on_cut(const profcheck_result *result, struct file file, size_t cut)
{
    const char *rule = first_rule(result);
    if (!is_text(file)) {
        return strcmp(rule, "file.truncated") == 0 || lost_only_empty_functions(result);
    }
    if (!memchr(file.data, '\n', cut)) {
        return rule[0] != '\0';
    }
    return file.data[cut - 1] == '\n' || strcmp(rule, "file.truncated") == 0 ||
           strcmp(rule, "sample.text-unterminated") == 0;
}

static void check_cuts(const char *name, struct file file)
{
    for (size_t cut = 1; cut < file.size; cut++) {
        /* A copy, so that a read past the cut is a read past an allocation. */
        uint8_t *part = malloc(cut);
        assert_non_null(part);
        memcpy(part, file.data, cut);
        profcheck_result *result = profcheck_check(part, cut, NULL);
        if (!is_verdict_on_cut(result, file, cut)) {
            fail_msg("%s cut to %zu bytes gets \"%s\"", name, cut, first_rule(result));
        }
        profcheck_free(result);
        free(part);
    }
}

/* The end of a gcov file is a table of counts that nothing reads, where zeros are no fault. Text is
 * recognised by its first line. */
static void check_zero_tails(const char *name, struct file file)
{
    enum { STEP = 16, GCOV_WORKING_SET = 1536 };

    const bool is_gcov = memcmp(file.data, "adcg", 4) == 0;
    const size_t first = is_text(file) ? strcspn((const char *)file.data, "\n") : STEP;
    const size_t last = file.size - (is_gcov ? GCOV_WORKING_SET : 0) - STEP;
    for (size_t start = last / STEP * STEP; start >= first; start -= STEP) {
        memset(file.data + start, 0, file.size - start);
        profcheck_result *result = profcheck_check(file.data, file.size, NULL);
        if (strcmp(first_rule(result), "file.zero-tail") != 0) {
            fail_msg("%s zeroed from %zu gets \"%s\"", name, start, first_rule(result));
        }
        profcheck_free(result);
    }
}

CORPUS_TEST(files_encode_to_the_same_bytes, "sample", check_same_bytes)
CORPUS_TEST(every_cut_is_called_a_cut, "sample", check_cuts)
CORPUS_TEST(a_zeroed_tail_is_named_as_the_cause, "sample", check_zero_tails)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_encode_to_the_same_bytes),
        cmocka_unit_test(every_cut_is_called_a_cut),
        cmocka_unit_test(a_zeroed_tail_is_named_as_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
