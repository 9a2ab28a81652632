/* Real instrumentation profiles: re-encoded, cut, and zeroed. */
#include "regress/support/support.h"

#include <stdlib.h>
#include <string.h>

struct section_cursor {
    const profcheck_result *result;
    size_t next;
};

static const struct profcheck_section *next_unpadded(struct section_cursor *cursor)
{
    const struct profcheck_section *section = NULL;
    do {
        section = profcheck_section_at(cursor->result, cursor->next++);
    } while (section && section_is_named(section, "padding"));
    return section;
}

static bool holds_zlib(const uint8_t *file, const struct profcheck_section *section)
{
    return strstr(section->name, "names") &&
           memmem(file + section->offset, section->size, "\x78\xda", 2);
}

static size_t differing_words(const uint8_t *a, const uint8_t *b, uint64_t size)
{
    size_t count = 0;
    for (uint64_t at = 0; at < size; at += 8) {
        count += memcmp(a + at, b + at, size - at < 8 ? size - at : 8) != 0;
    }
    return count;
}

/* A zlib stream may differ, and then so may its size in the header and the padding after it. */
static void check_same_bytes(const char *name, struct file file)
{
    if (is_text(file)) {
        return;
    }
    profcheck_result *original = describe(file.data, file.size);
    struct profcheck_output output;
    assert_true(profcheck_convert(original, NULL, &output));
    profcheck_result *copy = describe(output.data, output.size);

    size_t resized_streams = 0;
    size_t changed_header_words = 0;
    struct section_cursor originals = {original, 0};
    struct section_cursor copies = {copy, 0};
    for (const struct profcheck_section *a = NULL; (a = next_unpadded(&originals)) != NULL;) {
        const struct profcheck_section *b = next_unpadded(&copies);
        assert_true(b && section_is_named(b, a->name));
        if (holds_zlib(file.data, a)) {
            resized_streams += a->size != b->size;
            continue;
        }
        assert_int_equal(a->size, b->size);
        const size_t changed =
            differing_words(file.data + a->offset, output.data + b->offset, a->size);
        if (section_is_named(a, "header")) {
            changed_header_words += changed;
        } else if (changed > 0) {
            fail_msg("%s: the %s differ", name, a->name);
        }
    }
    assert_null(next_unpadded(&copies));
    assert_true(changed_header_words <= resized_streams);
    assert_true(resized_streams > 0 || output.size == file.size);
    profcheck_free(copy);
    profcheck_free(original);
}

/* Whether all that a cut takes is further profiles, or zeros that no header announces. */
static bool leaves_whole_profiles(const profcheck_result *whole, uint64_t size, uint64_t cut)
{
    const struct profcheck_section *section = NULL;
    const struct profcheck_section *before = NULL;
    for (size_t i = 0; (section = profcheck_section_at(whole, i)) != NULL; i++) {
        const bool starts_profile = section_is_named(section, "header") && section->offset == cut;
        const bool in_final_zeros =
            section_is_named(section, "padding") && cut >= section->offset &&
            section->offset + section->size == size &&
            (section->offset % 8 == 0 || section_is_named(before, "padding"));
        if (starts_profile || (in_final_zeros && section->size >= 8)) {
            return true;
        }
        before = section;
    }
    return false;
}

static void check_cuts(const char *name, struct file file)
{
    profcheck_result *whole = describe(file.data, file.size);
    for (size_t cut = 1; cut < file.size && !is_text(file); cut++) {
        const struct file part = copy_start(file, cut);
        profcheck_result *result = profcheck_check(part.data, cut, NULL);
        const char *rule = first_rule(result);
        const bool as_expected = leaves_whole_profiles(whole, file.size, cut)
                                     ? profcheck_verdict(result) == PROFCHECK_VALID
                                     : strcmp(rule, "file.truncated") == 0 ||
                                           strcmp(rule, "instr.value-data-missing") == 0;
        if (!as_expected) {
            fail_msg("%s cut to %zu bytes gets \"%s\"", name, cut, rule);
        }
        profcheck_free(result);
        free(part.data);
    }
    profcheck_free(whole);
}

/* Not every such file can be refused: zeros in place of counts look like a program that did less.
 * And a zeroed list at the very end looks like zeros after an empty one. */
static void check_zero_tails(const char *name, struct file file)
{
    enum { STEP = 16 };

    profcheck_result *whole = describe(file.data, file.size);
    size_t last = 0;
    while (profcheck_section_at(whole, last + 1)) {
        last++;
    }
    const struct profcheck_section *section = profcheck_section_at(whole, last);
    const bool ends_in_list = section_is_named(section, "binary_ids") ||
                              (section_is_named(section, "vtable_names") && section->size > 8);
    profcheck_free(whole);

    for (size_t start = file.size / STEP * STEP - STEP; start > 0; start -= STEP) {
        memset(file.data + start, 0, file.size - start);
        profcheck_result *result = profcheck_check(file.data, file.size, NULL);
        const char *rule = first_rule(result);
        if (profcheck_verdict(result) > PROFCHECK_INCOMPATIBLE && profcheck_format(result) &&
            strcmp(rule, "file.zero-tail") != 0 &&
            !(strcmp(rule, "file.trailing-bytes") == 0 && ends_in_list)) {
            fail_msg("%s zeroed from %zu gets \"%s\"", name, start, rule);
        }
        profcheck_free(result);
    }
}

CORPUS_TEST(binary_files_encode_to_the_same_bytes, "instr", check_same_bytes)
CORPUS_TEST(every_cut_is_called_a_cut, "instr", check_cuts)
CORPUS_TEST(a_zeroed_tail_is_named_as_the_cause, "instr", check_zero_tails)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_files_encode_to_the_same_bytes),
        cmocka_unit_test(every_cut_is_called_a_cut),
        cmocka_unit_test(a_zeroed_tail_is_named_as_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
